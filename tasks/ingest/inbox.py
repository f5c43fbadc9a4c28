"""Which files in the inbox are ready to import."""

import time
from pathlib import Path

from .readers.members import is_visible

UNFINISHED = {".part", ".partial", ".crdownload", ".download", ".tmp"}
SETTLE_SECONDS = 2


def settled_files(inbox: Path) -> list[Path]:
    """The files under `inbox`, but not hidden ones, read-mes or copies in progress."""
    changed = {
        path: path.stat().st_mtime
        for path in sorted(inbox.rglob("*"))
        if path.is_file()
        and path.suffix not in UNFINISHED
        and is_visible(path.relative_to(inbox).parts)
    }
    quiet = time.time() - max(changed.values(), default=0)
    time.sleep(min(max(SETTLE_SECONDS - quiet, 0), SETTLE_SECONDS))
    return [path for path, at in changed.items() if path.exists() and path.stat().st_mtime == at]
