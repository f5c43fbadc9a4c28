"""Reading the published results. Kept free of heavy imports, so that commands answer at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from ...sql import query
from ..core.errors import UserError
from ..core.handles import bare_name
from ..workspace import Workspace

Connection = duckdb.DuckDBPyConnection
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}


@contextmanager
def plain_errors(workspace: Workspace) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if "Could not set lock" in str(error):
            raise UserError(
                f"Another program has {workspace.results} open for writing. "
                "Close it there, or reopen it read-only."
            ) from error
        raise UserError(str(error)) from error


def connect_to_results(workspace: Workspace) -> Connection:
    """A read-only connection to the newest results, even while this process has older ones open."""
    if not workspace.results.exists():
        raise UserError(
            f"No results in {workspace.root} yet. Run `fieldmarks tag FILE`, "
            "or name another folder with --workspace."
        )
    with plain_errors(workspace):
        # With no `config`, since DuckDB would then refuse the analyst's own connections.
        db = duckdb.connect(workspace.results.resolve(), read_only=True)
        return db.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'")


@contextmanager
def open_results(workspace: Workspace) -> Iterator[Connection]:
    """As `connect_to_results`. DuckDB's errors come out as plain messages."""
    with connect_to_results(workspace) as db, plain_errors(workspace):
        yield db


def rows(db: Connection, name: str, /, **values: Any) -> list[dict[str, Any]]:
    """The rows of sql/`name`.sql, as dictionaries."""
    result = db.execute(query(name), values)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def find_users(db: Connection, name: str) -> list[dict[str, Any]]:
    """The users with that handle, id or link to a profile: at least one."""
    name = bare_name(name)
    if users := rows(db, "db/find_user", name=name):
        return users
    near = ", ".join(row["handle"] for row in rows(db, "db/near_handles", name=name))
    raise UserError(
        f"No user {name!r} in the results." + (f" Did you mean {near}?" if near else "")
    )
