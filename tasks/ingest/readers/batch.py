"""What readers hand on: some tweets, and an account of every record that was not one."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, field, replace

import polars as pl

from ...core.errors import UserError
from . import limits
from .formats import TABLE, Format


class NotTweets(UserError):
    """The file holds something else. In a folder or a zip it is passed over."""


@dataclass
class Batch:
    """`rows` has a `line` column, and one for each field of `format` that the file has.

    After `tidy` its columns are those of `tidy.TWEET` instead.
    """

    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    format: Format = TABLE
    unreadable: list[tuple[int, str]] = field(default_factory=list)  # Line and reason.
    passed_over: int = 0  # Notices, adverts, empty pages and repeated headers.
    deleted: list[str] = field(default_factory=list)  # Ids in delete notices.
    superseded: list[str] = field(default_factory=list)  # Ids of versions before an edit.
    undated: int = 0
    notes: list[str] = field(default_factory=list)


Batches = Generator[Batch]


def enlarged(batches: Iterable[Batch]) -> Batches:
    """Join like batches up to a block's size: a block of API records holds little that is kept."""
    held = None
    for batch in batches:
        if held and held.format is batch.format and held.rows.schema == batch.rows.schema:
            sums = ("unreadable", "passed_over", "deleted", "notes")
            totals = {name: getattr(held, name) + getattr(batch, name) for name in sums}
            batch = replace(batch, rows=held.rows.vstack(batch.rows), **totals)
        elif held:
            yield held
        held = batch
        if batch.rows.estimated_size() > limits.BLOCK_BYTES // 2 or batch.unreadable:
            yield held
            held = None
    if held:
        yield held
