"""Replacing results.duckdb in one step, whoever has it open."""

import os
import shutil
import time

from ..workspace import Workspace
from .connection import connect

# A reader follows the link, then opens its target. The old target outlives that gap.
READER_GRACE_SECONDS = 0.1


def publish(workspace: Workspace) -> None:
    """Copy the private database to a new file, and point results.duckdb at it.

    Each copy has a name of its own because DuckDB keeps a write-ahead log beside a link's
    target. Under one fixed name, the log of an analyst who had the old file open for writing
    would be replayed into the new one.
    """
    with connect(workspace) as db:
        db.execute("CHECKPOINT")
    workspace.published.mkdir(exist_ok=True)
    workspace.scratch.mkdir(exist_ok=True)
    draft, link = workspace.scratch / "results.draft", workspace.scratch / "results.link"
    shutil.copyfile(workspace.database, draft)
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.chmod(0o444)
    # DuckDB names the database after what precedes the first dot.
    copy = draft.replace(workspace.published / f"results.{time.time_ns()}.duckdb")
    link.symlink_to(copy.relative_to(workspace.root))
    # DuckDB 1.x keeps its log beside the link itself.
    workspace.results.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    link.replace(workspace.results)
    time.sleep(READER_GRACE_SECONDS)
    for old in workspace.published.glob("results.*"):
        if old != copy and not old.is_dir():
            old.unlink(missing_ok=True)


def compact(workspace: Workspace) -> None:
    """Rewrite the private database, so that deleted rows no longer linger in its free blocks."""
    draft = Workspace(workspace.scratch)
    draft.private.mkdir(parents=True, exist_ok=True)
    with connect(workspace) as db:
        db.execute("CHECKPOINT")
    with connect(draft) as db:
        # ATTACH takes no bound value.
        source = str(workspace.database).replace("'", "''")
        db.execute(f"ATTACH '{source}' AS old (READ_ONLY)")
        db.execute(f"COPY FROM DATABASE old TO {draft.database.stem}")
    draft.database.replace(workspace.database)
