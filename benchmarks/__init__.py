"""Scripts that measure the figures in docs/figures.md. Run them with `python -m`."""
