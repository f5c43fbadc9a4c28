"""The annotation page: a worker's view, an owner's view, and the server behind them."""
