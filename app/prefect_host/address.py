"""How other commands find the server that `fieldmarks serve` runs for a workspace."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ...tasks.errors import UserError
from ...tasks.workspace import Workspace


def serving_lock(workspace: Workspace) -> FileLock:
    return FileLock(workspace.prefect_home / "serve.lock")


@contextmanager
def announce(workspace: Workspace, port: int) -> Iterator[None]:
    """Advertise `port` for the body. The lock proves that the note is not a dead server's."""
    lock = serving_lock(workspace)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        address = f"http://127.0.0.1:{served_port(workspace)}"
        raise UserError(f"{workspace.root} is already being served, at {address}.") from None
    note = workspace.prefect_home / "port"
    try:
        note.write_text(str(port))
        yield
    finally:
        note.unlink(missing_ok=True)
        lock.release()


def served_port(workspace: Workspace) -> int | None:
    """The port of the workspace's running server, if it has one."""
    note = workspace.prefect_home / "port"
    if not note.exists():
        return None
    try:
        with serving_lock(workspace).acquire(blocking=False):
            return None
    except Timeout:
        return int(note.read_text() or 0) or None
