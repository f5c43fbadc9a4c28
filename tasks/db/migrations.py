"""Bringing a workspace's database up to this version's schema."""

from collections.abc import Callable
from importlib.metadata import version

from ...sql import migrations
from ..core.errors import UserError
from ..core.locking import locked
from ..workspace import Workspace
from .connection import Connection, connect, frame, transaction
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


def is_behind(workspace: Workspace) -> bool:
    with open_results(workspace) as db:
        return ledger(db) < migrations().keys()


def migrate(workspace: Workspace, tell: Callable[[str], None] = print) -> None:
    """Make, restore or upgrade the database, all or nothing. A newer schema is refused."""
    workspace.make_private()
    recover(workspace, tell)
    applied = set()
    if workspace.database.exists():
        with connect(workspace, read_only=True) as db:
            refuse_unknown(applied := ledger(db), workspace)
            if max(applied) < TRACKS_OUTPUTS:
                adopt_outputs(workspace, frame(db, "db/runs/ever_kept_sensitive").item())
    if not (due := {n: path for n, path in migrations().items() if n not in applied}):
        return
    draft = start_draft(workspace)
    for number, path in due.items():
        with transaction(draft) as db:
            db.execute(path.read_text(encoding="utf-8"))
            row = [number, path.stem, version("fieldmarks")]
            db.execute("INSERT INTO schema_version VALUES (?, ?, ?, now())", row)
    keep_draft(draft)


def upgrade(workspace: Workspace, tell: Callable[[str], None]) -> None:
    """Publish the results in today's schema, if they are in an older one."""
    if is_behind(workspace):
        workspace.make_private()
        with locked(workspace, tell):
            migrate(workspace, tell)
            publish(workspace)
