"""What the public schema holds, as the migrations make it."""

from typing import Any

import duckdb

from ...sql import views
from .migrations import apply_schema
from .results import OFFLINE, rows


def read_catalogue() -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """A row for each column of a table or view, and one for each macro."""
    with duckdb.connect(config=OFFLINE) as db:
        apply_schema(db, views())
        macros = rows(db, "db/macros")
        for macro in macros:
            # A macro's columns are known only once it is called.
            nothing = ", ".join("NULL" for _ in macro["parameters"])
            macro["columns"] = db.sql(f"FROM {macro['name']}({nothing})").columns
        return rows(db, "db/columns"), macros
