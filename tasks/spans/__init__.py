"""What crowd labels and the recogniser share: spans, tokens, CoNLL and the lattice."""
