"""Reading the tables of an export, a part at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from ...sql import query
from .connection import Connection
from .screening import screen_in_force

PART_ROWS = 200_000


def read_table(db: Connection, folder: Path, name: str, **values: Any) -> Iterator[pl.DataFrame]:
    """The rows of sql/export/`name`.sql. The first frame is empty, so that there is always one."""
    # Results that were published before schema 8 hold every entity.
    screen = screen_in_force(db, folder) if name == "entities" else None
    reader = db.sql(query(f"export/{name}"), params=values).to_arrow_reader(PART_ROWS)
    yield pl.DataFrame(reader.schema.empty_table())
    for part in map(pl.DataFrame, reader):
        if screen:
            part = part.filter(screen.showable(part["text"]))
        yield part
