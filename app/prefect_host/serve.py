"""The server, the worker and the deployments of one workspace, until told to stop."""

import os
import signal
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Pipe, wait

from ...tasks.core.errors import UserError
from ...tasks.core.lifetime import LOOK_EVERY
from ...tasks.workspace import VARIABLE, Workspace
from .address import Address, announce
from .login import chosen_login, how_to_log_in, kept_login
from .server import listen, server_process, use_prefect_home
from .worker import worker_process

USUAL_PORT = 4200


def prepare(workspace: Workspace) -> None:
    """Refuse a newer workspace before anything is started, and lay out a new one."""
    from ...tasks.core.settings import write_templates
    from ...tasks.db.migrations import refuse_newer

    refuse_newer(workspace)
    workspace.prefect_home.mkdir(parents=True, exist_ok=True)
    workspace.prefect_home.chmod(0o700)  # The login and Secret blocks are kept here.
    write_templates(workspace)


def on_stop(handler: Callable[..., object]) -> None:
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As `nohup` leaves it.
        signal.signal(signal.SIGHUP, handler)


def serve(workspace: Workspace, port: int | None) -> None:
    on_stop(signal.default_int_handler)
    chosen = chosen_login()
    prepare(workspace)
    try:
        listener = listen(USUAL_PORT if port is None else port)
    except UserError:
        if port is not None:
            raise
        listener = listen(0)
    address = Address(listener.getsockname()[1], chosen or kept_login(workspace))
    use_prefect_home(workspace.prefect_home, address)
    os.environ |= {VARIABLE: str(workspace.root), "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "ERROR"}
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(announce(workspace, address))
        print("Starting Prefect", flush=True)
        server = stack.enter_context(server_process(listener, temporary=False))

        from prefect import get_client

        from .deployments import POOL, close_orphaned_runs, register_all

        client = stack.enter_context(get_client(sync_client=True))
        close_orphaned_runs(client)
        count = register_all(client)
        # From here on a signal raises nothing, or a second one could cut a run's stopping short.
        stop_asked, ask = Pipe(duplex=False)
        on_stop(lambda *_: ask.send(True))
        worker = stack.enter_context(worker_process(POOL))
        print(f"Serving {workspace.root} with {count} deployments. Ctrl-C stops it.")
        print(f"Files in {workspace.inbox} are imported by the daily refresh.")
        print(f"Prefect UI: {address.url}")
        print(how_to_log_in(workspace, address.login), flush=True)
        # A signal that another thread takes does not end a wait, so no wait is for long.
        while not (ready := wait([stop_asked, server.sentinel, worker.sentinel], LOOK_EVERY)):
            pass
        if stop_asked not in ready:
            raise UserError("Prefect's server or worker stopped. Run `fieldmarks serve` again.")
    with suppress(OSError):  # After SIGHUP there is no terminal.
        print("Stopped.", flush=True)
