"""The warehouse is never changed in place. A draft is copied from it, and then takes its place."""

import os
import shutil
from pathlib import Path
from tempfile import mkdtemp

from ..workspace import Workspace
from .connection import connect


def clear_scratch(workspace: Workspace) -> None:
    folder = workspace.as_draft().database.parent
    if folder.is_symlink():
        shutil.rmtree(folder.resolve(), ignore_errors=True)
    shutil.rmtree(workspace.scratch, ignore_errors=True)


def start_draft(workspace: Workspace) -> Workspace:
    """The same workspace, with a copy of its database to work on."""
    clear_scratch(workspace)
    workspace.scratch.mkdir()
    draft = workspace.as_draft()
    if "?" in str(workspace.root):
        # DuckDB takes it for the start of a URL's query, and can read there but not write.
        draft.database.parent.symlink_to(mkdtemp(prefix="fieldmarks-draft-"))
    else:
        draft.database.parent.mkdir()
    if workspace.database.exists():
        shutil.copyfile(workspace.database, draft.database)
    return draft


def sync(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())


def checkpoint(workspace: Workspace) -> None:
    """Closing a connection does this too, but keeps quiet if the disk is full."""
    with connect(workspace) as db:
        db.execute("CHECKPOINT")


def keep_draft(draft: Workspace) -> None:
    checkpoint(draft)
    sync(whole := Path(shutil.move(draft.database, draft.scratch / "kept")))
    whole.replace(draft.as_stored().database)


def compact(draft: Workspace) -> None:
    """Rewrite the draft, so that deleted rows no longer linger in its free blocks."""
    checkpoint(draft)
    fresh = draft.database.with_name("fresh.duckdb")
    with connect(draft) as db:
        quoted = str(fresh).replace("'", "''")  # ATTACH takes no bound value.
        db.execute(f"ATTACH '{quoted}' (STORAGE_VERSION 'v1.0.0')")
        db.execute(f"COPY FROM DATABASE {draft.database.stem} TO fresh; DETACH fresh")
    fresh.replace(draft.database)
