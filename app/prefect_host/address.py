"""How other commands find the server that `fieldmarks serve` runs for a workspace."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ...tasks.core.errors import UserError
from ...tasks.workspace import Workspace
from .login import write_privately


class Address(NamedTuple):
    """All that a client needs to get in."""

    port: int
    login: str

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def note(workspace: Workspace) -> Path:
    return workspace.prefect_home / "serving.json"


def serving_lock(workspace: Workspace) -> FileLock:
    return FileLock(workspace.prefect_home / "serve.lock")


@contextmanager
def announce(workspace: Workspace, address: Address) -> Iterator[None]:
    """Advertise `address` for the body. The lock proves that the note is not a dead server's."""
    lock = serving_lock(workspace)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        where = f", at {other.url}" if (other := served_at(workspace)) else ""
        raise UserError(f"{workspace.root} is already being served{where}.") from None
    try:
        write_privately(note(workspace), json.dumps(address._asdict()))
        yield
    finally:
        note(workspace).unlink(missing_ok=True)
        lock.release()


def served_at(workspace: Workspace) -> Address | None:
    """The address of the workspace's running server, if it has one."""
    try:
        address = Address(**json.loads(note(workspace).read_text()))
        with serving_lock(workspace).acquire(blocking=False):
            return None
    except FileNotFoundError, json.JSONDecodeError:
        return None
    except Timeout:
        return address
