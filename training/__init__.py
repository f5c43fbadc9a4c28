"""Scripts that rebuild the shipped models and word tables. Run them with `python -m`."""
