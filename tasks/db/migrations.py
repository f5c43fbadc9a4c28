"""Bringing a workspace's database up to this version's schema."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from ...sql import migrations, query, views
from ..core.digests import sql_digest
from ..core.errors import UserError
from ..core.locking import locked
from ..workspace import Workspace
from .connection import Connection, connect, frame
from .drafts import keep_draft, start_draft
from .publish import publish
from .recovery import recover
from .results import open_results
from .untracked import adopt_outputs

# The first schema whose workspaces list the reports and exports that Fieldmarks wrote.
TRACKS_OUTPUTS = 6


def ledger(db: Connection) -> set[int]:
    if ("schema_version",) not in db.execute("SHOW TABLES").fetchall():
        return set()
    return {number for (number,) in db.execute("SELECT version FROM schema_version").fetchall()}


def refuse_unknown(applied: set[int], workspace: Workspace) -> None:
    if applied - migrations().keys():
        raise UserError(
            f"{workspace.root} was written by a newer Fieldmarks (schema {max(applied)}; this one "
            f"knows {max(migrations())}). Upgrade Fieldmarks to use it. Nothing was changed."
        )


def refuse_newer(workspace: Workspace) -> None:
    """Check the published copy, which needs no lock, before anything in the folder is touched."""
    try:
        with open_results(workspace) as db:
            applied = ledger(db)
    except UserError:
        return  # There is no copy, or an analyst has it locked. `migrate` checks again.
    refuse_unknown(applied, workspace)


def is_current(db: Connection) -> bool:
    """Whether it has every migration, and today's views."""
    if migrations().keys() - ledger(db):
        return False
    return db.execute("FROM internal.views_recipe").fetchall() == [(sql_digest(*views()),)]


def is_behind(workspace: Workspace) -> bool:
    with open_results(workspace) as db:
        return ledger(db) <= migrations().keys() and not is_current(db)


def apply_schema(db: Connection, view_files: list[str]) -> None:
    """Apply the migrations that are due, and make the views and macros anew."""
    if applied := ledger(db):
        for (drop,) in db.execute(query("db/drops")).fetchall():
            db.execute(drop)
    release = version("fieldmarks")
    for number, path in migrations().items():
        if number not in applied:
            db.execute(path.read_text(encoding="utf-8"))
            row = [number, path.stem, release]
            db.execute("INSERT INTO schema_version VALUES (?, ?, ?, now())", row)
    for name in view_files:
        db.execute(query(name))
    db.execute("DELETE FROM internal.views_recipe")
    db.execute("INSERT INTO internal.views_recipe VALUES (?)", [sql_digest(*view_files)])


def migrate(workspace: Workspace, tell: Callable[[str], None] = print) -> None:
    """Make, restore or upgrade the database, all or nothing. A newer schema is refused."""
    workspace.make_private()
    recover(workspace, tell)
    if workspace.database.exists():
        with connect(workspace, read_only=True) as db:
            refuse_unknown(applied := ledger(db), workspace)
            if is_current(db):
                return
            if max(applied) < TRACKS_OUTPUTS:
                adopt_outputs(workspace, frame(db, "db/runs/ever_kept_sensitive").item())
    with connect(draft := start_draft(workspace)) as db:
        apply_schema(db, views())
    keep_draft(draft)


def upgrade(workspace: Workspace, tell: Callable[[str], None]) -> None:
    """Publish the results in today's schema, if they are in an older one."""
    if is_behind(workspace):
        workspace.make_private()
        with locked(workspace, tell):
            migrate(workspace, tell)
            publish(workspace)


@contextmanager
def passing_workspace() -> Iterator[Workspace]:
    """An empty one for the body alone. Its database is in memory, and its files are private."""
    with TemporaryDirectory(prefix="fieldmarks-") as folder:
        workspace = Workspace(Path(folder), is_in_memory=True)
        workspace.scratch.mkdir(parents=True)
        with connect(workspace) as db:  # The database lasts as long as a connection does.
            apply_schema(db, views()[:1])  # Tagging needs no others.
            yield workspace
