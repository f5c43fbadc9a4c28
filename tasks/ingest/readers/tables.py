"""What CSV files, workbooks and Parquet files share: a header, and columns under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ...core.errors import UserError
from ..options import ImportOptions
from . import limits
from .batch import Batch
from .formats import FLAGS, SENTIMENT140, SENTIMENT140_HEADER, Format
from .layout import Paths, field_columns, find_paths, recognise, require_columns, require_one_author

Row = Sequence[str]
SEPARATORS = ",\t;|"


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_row: int  # How many rows precede the data.
    format: Format
    paths: Paths

    def used(self) -> dict[int, str]:
        """The names of the columns that are read, by position."""
        used = {name for names in self.paths.values() for name in names}
        return {self.names.index(name): name for name in sorted(used, key=self.names.index)}

    @cached_property
    def fewest_cells(self) -> int:
        """A row may stop short, but not before its author and its text."""
        needed = [self.paths[field][0] for field in ("handle", "text") if field in self.paths]
        return 1 + max(map(self.names.index, needed))

    def batch(self, table: pl.DataFrame, lines: pl.Series) -> Batch:
        """The fields in `table`, which has the used columns. Blank rows and headers are dropped."""
        rows = table.select(field_columns(self.paths, pl.col)).with_columns(line=lines)
        texts = [name for name, dtype in table.schema.items() if dtype == pl.String]
        if rows["text"].has_nulls():
            filled = table.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            rows, table = rows.filter(filled), table.filter(filled)
        repeated = table.select(pl.all_horizontal(pl.col(name).eq_missing(name) for name in texts))
        count = int(repeated.to_series().sum())
        rows = rows.filter(~repeated.to_series()) if count else rows
        return Batch(rows, self.format, passed_over=count)


def header_score(row: Row, options: ImportOptions) -> int:
    """How many fields the row names. One that names the text outranks any that does not."""
    paths = find_paths(recognise(row), row, options.columns())
    return len(paths) + 100 * ("text" in paths)


def find_header(rows: Sequence[Row], options: ImportOptions) -> Header:
    """The header among a table's first rows, which may begin with a title."""
    first = next((number for number, row in enumerate(rows) if any(row)), 0)
    if is_sentiment140(rows[first]):
        paths = find_paths(SENTIMENT140, SENTIMENT140_HEADER, {})
        return Header(SENTIMENT140_HEADER, first, SENTIMENT140, paths)
    scores = [header_score(row, options) for row in rows[: limits.ROWS_ABOVE_HEADER + 1]]
    at = scores.index(max(scores)) if any(scores) else first
    return header_of(list(rows[at]), rows[at + 1 :], options, first_row=at + 1)


def header_of(
    names: list[str], sample: Sequence[Row], options: ImportOptions, first_row: int = 0
) -> Header:
    if len(names) > limits.COLUMNS:
        raise UserError(f"it has over {limits.COLUMNS:,} columns, which is the limit.")
    format = recognise(names)
    found = find_paths(format, names, options.columns())
    require_columns(found, names, options)
    # An empty handle must not be filled from a display name, nor an id from a row number.
    fallback = {*FLAGS, "original"} | ({"text"} if format.marks else set())
    paths = {field: cols if field in fallback else cols[:1] for field, cols in found.items()}
    columns = {name: [row[at] for row in sample if at < len(row)] for at, name in enumerate(names)}
    require_one_author(paths, columns, options)
    return Header(names, first_row, format, paths)


def is_sentiment140(row: Row) -> bool:
    return bool(re.match(r"[024]\n\d+\n\w{3} \w{3} \d\d [\d:]{8} \w{3} \d{4}\n", "\n".join(row)))
