"""Reading the tables of an export, a part at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from ...sql import query
from ..audiences.screening import showable
from .connection import Connection
from .report import screen_in_force

PART_ROWS = 200_000


def read_table(db: Connection, folder: Path, name: str, **values: Any) -> Iterator[pl.DataFrame]:
    """The rows of sql/export/`name`.sql. The first frame is empty, so that there is always one."""
    # Tags were screened when they were stored. Entities were not.
    screen = screen_in_force(db, folder) if name == "entities" else None
    reader = db.sql(query(f"export/{name}"), params=values).to_arrow_reader(PART_ROWS)
    yield pl.DataFrame(reader.schema.empty_table())
    for part in map(pl.DataFrame, reader):
        if screen:
            part = part.filter(pl.col("text").is_in(showable(part["text"], screen).implode()))
        yield part
