"""Replacing results.duckdb in one step, whoever has it open."""

import os
import re
import shutil
import time
from pathlib import Path

from ..workspace import Workspace
from .drafts import checkpoint, keep_draft, sync

# A reader follows the link, then opens its target. The old target outlives that gap.
READER_GRACE_SECONDS = 0.1
COPY_NAME = re.compile(r"results\.\d{19}\.duckdb")


def published_copies(workspace: Workspace) -> list[Path]:
    """Ours alone, newest first. People keep files of their own in folders of that name."""
    copies = (path for path in workspace.published.glob("*") if COPY_NAME.fullmatch(path.name))
    return sorted(copies, reverse=True)


def publish(workspace: Workspace) -> None:
    """Copy the database to a new file, keep it if it is a draft, and point results.duckdb there.

    Each copy has a name of its own because DuckDB keeps a write-ahead log beside a link's
    target. Under one fixed name, the log of an analyst who had the old file open for writing
    would be replayed into the new one.
    """
    checkpoint(workspace)
    workspace.published.mkdir(exist_ok=True)
    workspace.scratch.mkdir(exist_ok=True)
    copy, link = workspace.scratch / "results.draft", workspace.scratch / "results.link"
    # Whatever needs room comes first, so that a full disk leaves everything as it was.
    sync(shutil.copyfile(workspace.database, copy))
    if workspace.is_draft:
        keep_draft(workspace)
    stored = workspace.as_stored().database.stat()
    os.utime(copy, ns=(stored.st_atime_ns, stored.st_mtime_ns))  # See recovery.is_as_published.
    copy.chmod(0o444)
    earlier = published_copies(workspace)
    # DuckDB names the database after what precedes the first dot.
    copy = copy.replace(workspace.published / f"results.{time.time_ns()}.duckdb")
    link.symlink_to(copy.relative_to(workspace.root))
    # DuckDB 1.x keeps its log beside the link itself.
    log_of(workspace.results).unlink(missing_ok=True)
    link.replace(workspace.results)
    time.sleep(READER_GRACE_SECONDS)
    for old in earlier:
        log_of(old).unlink(missing_ok=True)
        old.unlink()


def log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
