"""Running a flow from the command line, on the workspace's server or a temporary one."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..tasks.core.errors import UserError
from ..tasks.core.lifetime import LOOK_EVERY, exit_soon_after_sigterm
from ..tasks.workspace import Workspace
from .prefect_host.address import Address, served_at
from .prefect_host.login import AUTH, chosen_login, new_login
from .prefect_host.server import listen, server_process, use_prefect_home
from .progress import progress
from .terminal import printable

TEAM_SERVER = "FIELDMARKS_PREFECT_URL"
SERVE_STOPPED = "fieldmarks: `fieldmarks serve` has stopped, and this run with it. Run it again."


def use_team_server(home: Path, url: str, login: str | None) -> None:
    """Keep the user's PREFECT_* variables, which may hold that server's password."""
    import httpx

    os.environ.update(PREFECT_HOME=str(home), PREFECT_API_URL=url)
    if login:
        os.environ["PREFECT_API_AUTH_STRING"] = login
    try:
        httpx.get(f"{url.rstrip('/')}/health")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UserError(
            f"No Prefect server answers at {url}. Correct or unset {TEAM_SERVER}."
        ) from error


@contextmanager
def stopped_with_serve(workspace: Workspace, address: Address) -> Iterator[None]:
    """Left without its server, Prefect would retry for minutes while this run held the lock."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(LOOK_EVERY):
            if served_at(workspace) != address:
                logging.raiseExceptions = False  # Or Prefect complains of each unsent line.
                print(SERVE_STOPPED, file=sys.stderr, flush=True)
                return os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


@contextmanager
def prefect_server(workspace: Workspace) -> Iterator[bool]:
    """Point Prefect at a server for the body. Gives whether one had to be started."""
    login = chosen_login()
    with TemporaryDirectory(prefix="fieldmarks-", ignore_cleanup_errors=True) as home:
        if url := os.environ.get(TEAM_SERVER):
            use_team_server(Path(home), url, login)
            yield False
            return
        if address := served_at(workspace):
            use_prefect_home(Path(home), address)
            with stopped_with_serve(workspace, address):
                yield False
            return
        print("Starting Prefect (`fieldmarks serve` keeps it running)", file=sys.stderr)
        listener = listen(0)
        use_prefect_home(Path(home), Address(listener.getsockname()[1], login or new_login()))
        os.environ["PREFECT_LOGGING_TO_API_ENABLED"] = "false"  # Nobody could read them there.
        with server_process(listener, temporary=True):
            try:
                yield True
            finally:
                drain_prefect()


@contextmanager
def server_faults_explained() -> Iterator[None]:
    import httpx

    url = os.environ["PREFECT_API_URL"]
    try:
        yield
    except (httpx.HTTPStatusError, httpx.TransportError) as error:
        if error.request.url.netloc != httpx.URL(url).netloc:
            raise
        if isinstance(error, httpx.TransportError):
            raise UserError(f"The Prefect server at {url} has stopped. Run this again.") from error
        if error.response.status_code in (401, 403):
            advice = f"Set {AUTH} to its user:password."
            raise UserError(f"The Prefect server at {url} refused the login. {advice}") from error
        raise


def drain_prefect() -> None:
    """Send the queued logs and events now; at exit they would wait for a server that is gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=5)
    EventsWorker.drain_all(timeout=5)


@contextmanager
def progress_shown() -> Iterator[None]:
    """Show the lines that the flow logs for the user."""
    with progress() as tell:

        def show(record: logging.LogRecord) -> bool:
            if hasattr(record, "for_user"):
                tell(record.getMessage(), vars(record)["percent"])
            return True

        (logger := logging.getLogger("prefect.flow_runs")).addFilter(show)
        try:
            yield
        finally:
            logger.removeFilter(show)


def run_flow(
    name: str, workspace: Workspace, preload: Sequence[str] = (), **parameters: Any
) -> Any:
    """Run flows/`name`.py's flow of that name, print its summary, and return its `Run`.

    `preload` names modules that the flow will need, to import while a temporary server starts.
    """
    with prefect_server(workspace) as is_starting, server_faults_explained():
        # Prefect's own lines and tracebacks go to its logs, not to the terminal.
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
        flow = getattr(import_module(f"..flows.{name}", __package__), name)
        from prefect.exceptions import ParameterTypeError

        for module in preload if is_starting else ():
            import_module(module)
        # Polars, once imported, lets a wait for shards sleep through Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
        exit_soon_after_sigterm()
        try:
            with progress_shown():
                run = flow(workspace=workspace.root, **parameters)
        except ParameterTypeError as error:
            # The first line speaks of a flow run, and each of the others names a parameter.
            problems = (line.strip(" -") for line in str(error).splitlines()[1:])
            raise UserError(f"{'; '.join(problems)}.") from error
    width = max(map(len, run.counts), default=0)
    lines = [f"  {label:<{width}}  {count:>11}" for label, count in run.shown_counts()]
    warnings = [in_full for _, in_full in run.warnings]
    print(*map(printable, [*warnings, "", *lines, *run.notes]), sep="\n")
    return run
