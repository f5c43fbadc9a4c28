"""Running a flow from the command line, on the workspace's server or a temporary one."""

import logging
import os
import secrets
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..tasks.errors import UserError
from ..tasks.workspace import Workspace
from .prefect_host.address import served_port
from .prefect_host.server import listen, server_process, use_prefect_home
from .terminal import printable

TEAM_SERVER = "FIELDMARKS_PREFECT_URL"


def use_team_server(home: Path, url: str) -> None:
    """Keep the user's PREFECT_* variables, which may hold that server's password."""
    import httpx

    os.environ.update(PREFECT_HOME=str(home), PREFECT_API_URL=url)
    try:
        httpx.get(f"{url.rstrip('/')}/health")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UserError(
            f"No Prefect server answers at {url}. Correct or unset {TEAM_SERVER}."
        ) from error


@contextmanager
def prefect_server(workspace: Workspace) -> Iterator[bool]:
    """Point Prefect at a server for the body. Gives whether one had to be started."""
    with TemporaryDirectory(prefix="fieldmarks-", ignore_cleanup_errors=True) as home:
        if url := os.environ.get(TEAM_SERVER):
            use_team_server(Path(home), url)
            yield False
            return
        if port := served_port(workspace):
            use_prefect_home(Path(home), port)
            yield False
            return
        print("Starting Prefect (`fieldmarks serve` keeps it running)", file=sys.stderr)
        listener = listen(0)
        use_prefect_home(Path(home), listener.getsockname()[1])
        password = secrets.token_urlsafe()
        os.environ["PREFECT_API_AUTH_STRING"] = password
        os.environ["PREFECT_SERVER_API_AUTH_STRING"] = password
        os.environ["PREFECT_LOGGING_TO_API_ENABLED"] = "false"  # Nobody could read them there.
        with server_process(listener, temporary=True):
            try:
                yield True
            finally:
                drain_prefect()


def drain_prefect() -> None:
    """Send the queued logs and events now; at exit they would wait for a server that is gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=5)
    EventsWorker.drain_all(timeout=5)


def show_progress() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(lambda record: hasattr(record, "for_user"))
    logging.getLogger("prefect.flow_runs").addHandler(handler)


def run_flow(
    name: str, folder: Path | str | None, preload: Sequence[str] = (), **parameters: Any
) -> Any:
    """Run flows/`name`.py's flow of that name, print its summary, and return its `Run`.

    `preload` names modules that the flow will need, to import while a temporary server starts.
    """
    workspace = Workspace.find(folder)
    with prefect_server(workspace) as is_starting:
        # Prefect's own lines and tracebacks go to its logs, not to the terminal.
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
        flow = getattr(import_module(f"..flows.{name}", __package__), name)
        from prefect.exceptions import ParameterTypeError

        for module in preload if is_starting else ():
            import_module(module)
        # Polars, once imported, lets a wait for shards sleep through Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
        show_progress()
        try:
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
