"""Connections to the private database. Callers hold the workspace's lock."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
import polars as pl

from ...sql import query
from ..workspace import Workspace
from .results import OFFLINE, Connection

MEMORY_LIMIT = "1400MB"
MOST_THREADS = 4  # Each needs its share of that memory.


def limit_memory(db: Connection, limit: str, threads: int) -> None:
    """Beyond the limit, DuckDB spills to disk."""
    db.execute(f"SET memory_limit = '{limit}'; SET threads = {min(threads, MOST_THREADS)}")


@contextmanager
def connect(workspace: Workspace, *, read_only: bool = False) -> Iterator[Connection]:
    """Open the private database. Close it before slow work: that returns its memory."""
    config: dict[str, Any] = {
        **OFFLINE,
        # The published file is a copy of this one, and must open in DuckDB 1.x.
        "storage_compatibility_version": "v1.0.0",
        "temp_directory": str(workspace.scratch / "duckdb"),
        "preserve_insertion_order": False,
        # Rows a shard. At the default, every tweet would be spilled before any was written.
        "partitioned_write_flush_threshold": 5000,
    }
    name = f":memory:{workspace.root.name}" if workspace.is_in_memory else workspace.database
    with duckdb.connect(name, read_only and not workspace.is_in_memory, config) as db:
        db.execute("SET TimeZone = 'UTC'")
        with suppress(duckdb.InvalidInputException):  # In Jupyter without ipywidgets it has none.
            db.execute("SET enable_progress_bar = false")
        limit_memory(db, MEMORY_LIMIT, os.cpu_count() or 1)
        yield db


@contextmanager
def transaction(workspace: Workspace) -> Iterator[Connection]:
    """A connection whose changes are all kept or, after an error or a kill, all dropped."""
    with connect(workspace) as db:
        db.begin()
        yield db
        db.commit()


def bound(db: Connection, name: str, values: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """The statements of sql/`name`.sql, each with its `$name` values.

    A Polars frame among the values is visible as a table of that name instead.
    """
    for key, value in values.items():
        if isinstance(value, pl.DataFrame):
            db.register(key, value.to_arrow())
    return [
        (statement.query, {key: values[key] for key in statement.named_parameters})
        for statement in db.extract_statements(query(name))
    ]


def execute(db: Connection, name: str, /, **values: Any) -> Connection:
    """Run sql/`name`.sql."""
    for statement, parameters in bound(db, name, values):
        db.execute(statement, parameters)
    return db


def frame(db: Connection, name: str, /, **values: Any) -> pl.DataFrame:
    """Run sql/`name`.sql, and return the rows of its last statement."""
    *steps, (last, last_parameters) = bound(db, name, values)
    for statement, parameters in steps:
        db.execute(statement, parameters)
    return pl.DataFrame(db.sql(last, params=last_parameters).to_arrow_table())
