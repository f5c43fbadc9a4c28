"""Bringing a workspace's database up to this version's schema."""

import shutil
from importlib.metadata import version

from ...sql import migrations
from ..errors import UserError
from ..workspace import Workspace
from .connection import connect, transaction


def applied_versions(workspace: Workspace) -> set[int]:
    with connect(workspace, read_only=True) as db:
        if ("schema_version",) not in db.execute("SHOW TABLES").fetchall():
            return set()
        return {number for (number,) in db.execute("SELECT version FROM schema_version").fetchall()}


def create(workspace: Workspace) -> None:
    """Start the database: from the published copy if there is one, so that nothing is lost."""
    # Built aside and moved in, because DuckDB cannot reopen a file whose header a kill cut short.
    draft = Workspace(workspace.scratch)
    draft.private.mkdir(parents=True, exist_ok=True)
    if workspace.results.exists():
        shutil.copyfile(workspace.results, draft.database)
    else:
        with connect(draft):
            pass
    draft.database.replace(workspace.database)


def migrate(workspace: Workspace) -> None:
    """Apply each missing migration together with its ledger row. A newer schema is refused."""
    if not workspace.database.exists():
        create(workspace)
    known, applied = migrations(), applied_versions(workspace)
    if applied - known.keys():
        raise UserError(
            f"{workspace.root} was written by a newer Fieldmarks (schema {max(applied)}; this one "
            f"knows {max(known)}). Upgrade Fieldmarks to use it. Nothing was changed."
        )
    for number in sorted(known.keys() - applied):
        with transaction(workspace) as db:
            db.execute(known[number].read_text(encoding="utf-8"))
            ledger_row = [number, known[number].stem, version("fieldmarks")]
            db.execute("INSERT INTO schema_version VALUES (?, ?, ?, now())", ledger_row)
