"""Making sure of a sound warehouse before a run builds on it, and replaces the results."""

import shutil
from collections.abc import Callable
from pathlib import Path

import duckdb

from ..core.errors import UserError
from ..workspace import Workspace
from .drafts import checkpoint, sync
from .publish import log_of, published_copies
from .results import OFFLINE


def is_sound(path: Path) -> bool:
    """Whether it is a database of ours. Every block is read, which tests its checksum."""
    try:
        with duckdb.connect(path, read_only=True, config=OFFLINE) as db:
            tables = db.execute("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
            if ("main", "schema_version") not in tables or ("internal", "accounts") not in tables:
                return False
            for schema, name in tables:
                quoted = ".".join('"' + part.replace('"', '""') + '"' for part in (schema, name))
                db.execute(f"SELECT max(hash(COLUMNS(*))) FROM {quoted}").fetchall()
    except duckdb.Error as error:
        if isinstance(error, duckdb.OutOfMemoryException | duckdb.ConnectionException) or any(
            sign in str(error) for sign in ("Could not set lock", "Permission denied")
        ):
            raise UserError(f"{path} cannot be read now: {error}") from error
        return False
    return True


def is_as_published(workspace: Workspace) -> bool:
    """Publishing gives both files one size and time, which spares most runs a check."""
    if not (workspace.database.exists() and workspace.results.exists()):
        return False
    ours, theirs = workspace.database.stat(), workspace.results.stat()
    return (ours.st_size, ours.st_mtime_ns) == (theirs.st_size, theirs.st_mtime_ns)


def refuse_foreign_results(workspace: Workspace) -> None:
    """Publishing would replace it. A link loses nothing by that."""
    results = workspace.results
    if results.exists() and not results.is_symlink() and not is_sound(results):
        raise UserError(
            f"{results} is damaged, or is not Fieldmarks' results. Move it, or choose another "
            "workspace. Nothing was changed."
        )


def recover(workspace: Workspace, tell: Callable[[str], None]) -> None:
    """Restore a lost or damaged warehouse from the results. With no sound copy, change nothing."""
    database = workspace.database
    refuse_foreign_results(workspace)
    if is_as_published(workspace) or (database.exists() and is_sound(database)):
        if log_of(database).exists():
            checkpoint(workspace)  # Before schema 6, a killed run could leave a log.
        return
    copies = [path for path in (workspace.results, *published_copies(workspace)) if path.exists()]
    if sound := next(filter(is_sound, copies), None):
        tell(f"{database} was {'damaged' if database.exists() else 'missing'}: restoring it")
        workspace.scratch.mkdir(exist_ok=True)
        sync(restored := shutil.copyfile(sound, workspace.scratch / "restored"))
        log_of(database).unlink(missing_ok=True)
        restored.replace(database)
    elif damaged := [path for path in (database, *copies) if path.exists()]:
        raise UserError(
            f"Damaged, with no sound copy to restore from: {', '.join(map(str, damaged))}. Put "
            "back a backup, or move these away to start again. Nothing was changed."
        )
