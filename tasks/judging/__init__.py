"""The blind precision study of Wu, Zhang and Ostendorf, section 4, on any workspace."""
