"""What people touch: the command line and the servers that it starts."""
