"""Which files in the inbox are ready to import."""

import time
from pathlib import Path

UNFINISHED = {".part", ".partial", ".crdownload", ".download", ".tmp"}
SETTLE_SECONDS = 2


def settled_files(inbox: Path) -> list[Path]:
    """The files under `inbox`, but not hidden ones, editors' lock files or copies in progress."""
    changed = {
        path: path.stat().st_mtime
        for path in sorted(inbox.rglob("*"))
        if path.is_file()
        and path.suffix not in UNFINISHED
        and not any(part.startswith((".", "~$")) for part in path.relative_to(inbox).parts)
    }
    quiet = time.time() - max(changed.values(), default=0)
    time.sleep(min(max(SETTLE_SECONDS - quiet, 0), SETTLE_SECONDS))
    return [path for path, at in changed.items() if path.exists() and path.stat().st_mtime == at]
