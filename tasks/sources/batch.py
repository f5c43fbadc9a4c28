"""What readers hand on: some tweets, and an account of every record that was not one."""

from dataclasses import dataclass, field

import polars as pl

from ..errors import UserError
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
