"""The server, the worker and the deployments of one workspace, until told to stop."""

import os
import signal
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait

from ...tasks.errors import UserError
from ...tasks.workspace import VARIABLE, Workspace
from .address import announce
from .server import listen, server_process, use_prefect_home
from .worker import worker_process

USUAL_PORT = 4200


def prepare(workspace: Workspace) -> None:
    """Refuse a newer workspace before anything is started, and lay out a new one."""
    from ...tasks.settings import write_templates
    from ...tasks.warehouse.migrations import refuse_newer

    refuse_newer(workspace)
    workspace.prefect_home.mkdir(parents=True, exist_ok=True)
    workspace.prefect_home.chmod(0o700)  # Secret blocks are kept here.
    write_templates(workspace)


def serve(workspace: Workspace, port: int | None) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    prepare(workspace)
    try:
        listener = listen(USUAL_PORT if port is None else port)
    except UserError:
        if port is not None:
            raise
        listener = listen(0)
    port = listener.getsockname()[1]
    use_prefect_home(workspace.prefect_home, port)
    os.environ |= {VARIABLE: str(workspace.root), "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "ERROR"}
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(announce(workspace, port))
        print("Starting Prefect", flush=True)
        server = stack.enter_context(server_process(listener, temporary=False))

        from prefect import get_client

        from .deployments import POOL, close_orphaned_runs, register_all

        client = stack.enter_context(get_client(sync_client=True))
        close_orphaned_runs(client)
        count = register_all(client)
        worker = stack.enter_context(worker_process(POOL))
        print(f"Serving {workspace.root} with {count} deployments. Ctrl-C stops it.")
        print(f"Files in {workspace.inbox} are imported by the daily refresh.")
        print(f"Prefect UI: http://127.0.0.1:{port}", flush=True)
        wait([server.sentinel, worker.sentinel])
        raise UserError("Prefect's server or worker stopped. Run `fieldmarks serve` again.")
    print("Stopped.")
