"""`fieldmarks serve`."""

from .options import Here


def serve(*, port: int | None = None, workspace: Here) -> None:
    """Start the Prefect UI and a worker, with every deployment and schedule.

    Args:
        port: On 127.0.0.1. By default 4200, if it is free.
    """
    from ..prefect_host import serve as host

    host.serve(workspace, port)
