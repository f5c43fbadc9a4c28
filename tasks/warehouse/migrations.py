"""Bringing a workspace's database up to this version's schema."""

import shutil
from importlib.metadata import version

from ...sql import migrations
from ..errors import UserError
from ..workspace import Workspace
from .connection import Connection, connect, transaction
from .results import open_results


def ledger(db: Connection) -> set[int]:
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


def migrate(workspace: Workspace) -> None:
    """Apply each missing migration together with its ledger row. A newer schema is refused."""
    if not workspace.database.exists():
        create(workspace)
    with connect(workspace, read_only=True) as db:
        applied = ledger(db)
    refuse_unknown(applied, workspace)
    for number, path in migrations().items():
        if number not in applied:
            with transaction(workspace) as db:
                db.execute(path.read_text(encoding="utf-8"))
                row = [number, path.stem, version("fieldmarks")]
                db.execute("INSERT INTO schema_version VALUES (?, ?, ?, now())", row)
