"""One writer at a time in a workspace."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ..workspace import Workspace


@contextmanager
def locked(workspace: Workspace, tell: Callable[[str], None]) -> Iterator[None]:
    """Wait for the workspace, and hold it. The system drops this lock when its process dies."""
    lock = FileLock(workspace.lock)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        tell("Waiting for another run in this workspace to finish")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
