"""Writing tables as Parquet, CSV or Excel. A table comes as one or more frames."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow.parquet as pq

Table = Iterator[pl.DataFrame]
SHEET_ROWS = 1_048_575
NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
# Spreadsheets that split on semicolons would also start a cell inside the text, were it not quoted.
FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"


def write_parquet(table: Table, path: Path) -> None:
    first = next(table)
    with pq.ParquetWriter(path, first.to_arrow().schema, compression="zstd") as writer:
        for part in chain([first], table):
            writer.write_table(part.to_arrow())


def flattened(part: pl.DataFrame) -> pl.DataFrame:
    return part.with_columns(pl.col(pl.List(pl.String)).list.join(", "))


def write_csv(table: Table, path: Path) -> None:
    """A cell that a spreadsheet would run as a formula gets an apostrophe before it."""
    with path.open("wb") as file:
        for number, part in enumerate(table):
            flattened(part).with_columns(pl.col(pl.String).str.replace(FORMULA, "'$1")).write_csv(
                file,
                include_header=number == 0,
                include_bom=number == 0,  # Without it, Excel takes UTF-8 for another encoding.
                quote_style="non_numeric",
                datetime_format="%Y-%m-%dT%H:%M:%S%.fZ",
            )


def xml_safe(part: pl.DataFrame) -> pl.DataFrame:
    return flattened(part).with_columns(pl.col(pl.String).str.replace_all(NOT_IN_XML, " "))


def sheet_rows(table: Iterable[pl.DataFrame]) -> Iterator[tuple[Any, ...]]:
    for part in table:
        # Excel has no time zones. The times are UTC.
        naive = pl.col(pl.Datetime(time_zone="*")).dt.replace_time_zone(None)
        yield from xml_safe(part).with_columns(naive).iter_rows()


def add_sheet(book: Any, title: str, columns: list[str], rows: Iterable[tuple[Any, ...]]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell(value: Any) -> Any:
        """openpyxl would take `=...` for a formula, and `#N/A` for an error."""
        if not (isinstance(value, str) and value.startswith(("=", "#"))):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.quotePrefix = "s", True
        return text

    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for number, name in enumerate(columns, 1):
        is_long = name in ("text", "tags", "name", "shared", "note")
        sheet.column_dimensions[get_column_letter(number)].width = 60 if is_long else 21
    for row in chain([columns], rows):
        sheet.append([cell(value) for value in row])


def write_workbook(tables: Iterable[tuple[str, Table]], path: Path) -> None:
    """A sheet for each table, and further ones for a table that is too long. Ids are text."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for name, table in tables:
        first = next(table)
        rows = sheet_rows(chain([first], table))
        add_sheet(book, name, first.columns, islice(rows, SHEET_ROWS))
        for number, row in zip(count(2), rows):
            rest = chain([row], islice(rows, SHEET_ROWS - 1))
            add_sheet(book, f"{name} {number}", first.columns, rest)
    book.save(path)


WRITERS: dict[str, Callable[[Table, Path], None]] = {
    ".csv": write_csv,
    ".xlsx": lambda table, path: write_workbook([("table", table)], path),
    ".parquet": write_parquet,
}
