"""The Prefect server and worker that commands start or find."""
