"""Writing files whole or not at all, and never behind the back of `forget`."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from ..errors import UserError
from ..locking import locked
from ..workspace import Workspace


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft beside `path`, which takes its place if the body ends well."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give the name of a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch()
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def between_runs(workspace: Workspace, path: Path) -> AbstractContextManager[None]:
    """Hold the workspace if `path` is in it, or a run might forget a user who is being written."""
    if workspace.lock.exists() and path.resolve().is_relative_to(workspace.root):
        return locked(workspace, partial(print, file=sys.stderr))
    return nullcontext()
