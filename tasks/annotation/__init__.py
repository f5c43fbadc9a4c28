"""Labelling on our own page: the store, its queue, live quality control, and choosing tweets."""
