"""One folder a feature. In each, only `tasks.py` imports Prefect."""
