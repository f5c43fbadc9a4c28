"""Excel workbooks. Every sheet that has a header for tweets is read."""

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import polars as pl

from ...core.errors import UserError
from ..options import ImportOptions
from . import limits
from .batch import Batch, NotTweets
from .members import Member, disk_member, naming, seekable
from .tables import Header, find_header, header_score


def read_workbook(member: Member, options: ImportOptions) -> Iterator[Batch]:
    """A row's `line` is its number in its sheet."""
    with seekable(member) as stream:
        sheets = _sheets(stream)
        heads = [list(islice(_rows(sheet), limits.SAMPLE_ROWS)) for sheet in sheets]
        scores = [max((header_score(row, options) for row in head), default=0) for head in heads]
        if not any(map(any, chain(*heads))):
            raise NotTweets("it is empty.")
        # Beside a sheet with authors and text, one with a lone "Text" cell is a page of notes.
        enough = min(max(scores), 102)
        for sheet, head, score in zip(sheets, heads, scores, strict=True):
            if score >= enough and any(map(any, head)):
                yield from _read_sheet(sheet, find_header(head, options))


def first_sheet(path: Path) -> list[list[str]]:
    """Every cell of a small workbook's first sheet."""
    with naming(disk_member(path)), path.open("rb") as stream:
        return list(_rows(_sheets(stream)[0]))


def _sheets(stream: IO[bytes]) -> list[Any]:
    import openpyxl  # Slow to import, and few runs need it.

    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles.
            return openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
    except (LookupError, TypeError, ValueError) as error:
        raise UserError(
            f"it is damaged or not a usual workbook ({error}). Save it as CSV."
        ) from None


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Exporters often declare the wrong size.
    return ([_as_text(value) for value in row] for row in sheet.iter_rows(values_only=True))


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r") if value.strip() else ""
    return "" if value is None else str(value)


def _read_sheet(sheet: Any, header: Header) -> Iterator[Batch]:
    used, done = header.used(), header.first_row
    rows = (
        [row[at] or None if at < len(row) else None for at in used]
        for row in islice(_rows(sheet), done, None)
    )
    while part := list(islice(rows, limits.BATCH_ROWS)):
        table = pl.DataFrame(part, dict.fromkeys(used.values(), pl.String), orient="row")
        yield header.batch(table, pl.int_range(done + 1, done + len(part) + 1, eager=True))
        done += len(part)
