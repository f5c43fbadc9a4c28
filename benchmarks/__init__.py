"""Scripts that measure the figures in docs/figures. Run them with `python -m`."""
