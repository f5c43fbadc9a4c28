"""CSV and its relatives.

CSV readers guess at a broken row, and a stray quote then swallows the rows after it. So a
regular expression first proves which rows are well formed. Those are read in bulk; the others
are mended or kept aside, one by one.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import polars as pl

from ..options import ImportOptions
from . import limits
from .batch import Batch, NotTweets
from .tables import SEPARATORS, Header, find_header, header_score, is_sentiment140
from .values import UNDECODABLE

NO_SEPARATOR = "\x1f"
QUOTED = r'"[^"]*(?:""[^"]*)*"'
BACKSLASHED = r'"[^"\\]*(?:\\.[^"\\]*)*"'  # As Spark and MySQL write a quote in a cell.


def read_delimited(blocks: Iterator[bytes], options: ImportOptions) -> Iterator[Batch]:
    first = next(blocks)
    separator, header, line = _find_table(first[: limits.MB].decode(errors="replace"), options)
    pending = first.split(b"\n", line)[-1]
    for block in chain(blocks, [b""]):
        rows, faults, rest = _well_formed(pending, separator, header, last=not block)
        batch, lines = _read(rows, separator, header, line)
        batch.unreadable = [(line + offset + 1, reason) for offset, reason in faults]
        yield batch
        line += lines
        pending = rest + block


def _find_table(head: str, options: ImportOptions) -> tuple[str, Header, int]:
    """The separator, the header, and the number of lines before the data."""
    lines = head.split("\n", limits.ROWS_ABOVE_HEADER + 1)[:-1]
    if not lines:
        raise NotTweets("it is not a kind of file that holds tweets.")

    def fit(separator: str) -> tuple[int, int]:
        rows = [_cells(line, separator) for line in lines]
        if any(map(is_sentiment140, rows)):
            return 1000, 0
        return max((header_score(row, options), len(row)) for row in rows)

    separator = max(SEPARATORS, key=fit)
    above = [_cells(line, separator) for line in lines]
    at = find_header(above, options.with_author()).first_row
    # The sample is read again as rows, which may span lines, to see what its columns hold.
    body = csv.reader(io.StringIO(head.split("\n", at)[-1].replace("\r", " ")), delimiter=separator)
    try:
        sample = list(islice(body, limits.SAMPLE_ROWS))
    except csv.Error:
        sample = []
    header = find_header(above[:at] + sample, options) if at else find_header(above, options)
    return (separator if len(header.names) > 1 else NO_SEPARATOR), header, at


def _cells(row: str, separator: str) -> list[str]:
    """A row's cells. Quotes that do not enclose a whole cell are part of it."""
    cell = rf" *(?:({QUOTED})|({BACKSLASHED})) *(?=[{separator}]|\Z)|([^{separator}]*)"
    return [
        quoted[1:-1].replace('""', '"') or re.sub(r'\\(["\\])', r"\1", backslashed[1:-1]) or bare
        for quoted, backslashed, bare in re.findall(rf"[{separator}](?:{cell})", separator + row)
    ]


def _as_text(block: bytes) -> tuple[bytes, pl.Series]:
    try:
        return block, pl.Series([block]).cast(pl.String)
    except pl.exceptions.PolarsError:
        return _as_text(block.decode(errors="replace").replace("\ufffd", UNDECODABLE).encode())


def _well_formed(
    block: bytes, separator: str, header: Header, *, last: bool
) -> tuple[bytes, list[tuple[int, str]], bytes]:
    """Rows that are safe to read in bulk, the faults by line offset, and the text to carry on.

    A row that is kept aside leaves empty rows behind, so that line numbers stay right.
    """
    whole, text = _as_text(block)
    strict_cell = rf'(?:{QUOTED}|[^"{separator}\n]*)'
    strict = rf"{strict_cell}(?:[{separator}]{strict_cell}){{{len(header.names) - 1}}}\n"
    rest = text.str.replace(rf"^(?:{strict})*", "")
    size = rest.str.len_bytes().item()
    good = whole[: len(whole) - size]
    # The last megabyte may end inside a quoted cell, so it waits for the next block.
    reach = size if last else size - limits.QUOTED_ROW_BYTES
    if reach <= 0:
        return good, [], whole[len(good) :]
    loose_cell = rf"(?: *(?:{QUOTED}|{BACKSLASHED}) *|[^{separator}\n]*)"
    pieces = rest.str.extract_all(rf"{loose_cell}(?:[{separator}]{loose_cell})*\n").explode()
    sizes = pieces.str.len_bytes()
    pieces = pieces.filter(sizes.cum_sum() - sizes < reach)
    carried = whole[len(good) + int(sizes.head(len(pieces)).sum()) :]
    breaks = pieces.str.count_matches("\n", literal=True)
    offsets = breaks.cum_sum() - breaks + good.count(b"\n")
    odd = (~pieces.str.contains(rf"^{strict}$")).arg_true()
    mended = [_mend(piece, separator, header) for piece in pieces.gather(odd)]
    faults = [(at, why) for at, (_, why) in zip(offsets.gather(odd), mended, strict=True) if why]
    pieces = pieces.scatter(odd, pl.Series([row for row, _ in mended], dtype=pl.String))
    return good + pieces.str.join("").cast(pl.Binary).item(), faults, carried


def _mend(row: str, separator: str, header: Header) -> tuple[str, str | None]:
    """The row in strict form, or empty rows and the reason why it cannot be read."""
    cells, width = _cells(row[:-1], separator), len(header.names)
    blank = (separator * (width - 1) + "\n") * row.count("\n")
    if not "".join(cells).strip(" \t\r`"):  # Blank, or the end of a code fence.
        return blank, None
    if cells[-1].startswith('"') and not row.rstrip().endswith('"') and cells[-1].count('"') == 1:
        return blank, "a quote is never closed"
    if any(cell.strip() for cell in cells[width:]) or len(cells) < header.fewest_cells:
        return blank, f"it has {len(cells)} cells, and the header has {width}"
    cells = (cells + [""] * width)[:width]
    quoted = ('"' + cell.replace('"', '""') + '"' if cell.strip() else "" for cell in cells)
    return separator.join(quoted) + "\n", None


def _read(rows: bytes, separator: str, header: Header, lines_before: int) -> tuple[Batch, int]:
    """The well-formed rows as a batch, and the number of lines that they fill."""
    if not rows:
        return Batch(), 0
    used = header.used()
    names = separator.join(f"c{at}" for at in range(len(header.names)))
    table = pl.read_csv(
        f"{names}\n".encode() + rows,
        separator=separator,
        columns=[f"c{at}" for at in used],
        infer_schema=False,
        null_values=[""],
    ).rename({f"c{at}": name for at, name in used.items()})
    starts = _first_lines(rows, len(table))
    return header.batch(table, pl.Series(starts[:-1] + lines_before + 1)), int(starts[-1])


def _first_lines(rows: bytes, count: int) -> np.ndarray:
    """The line at which each row starts, and the next would. A row ends outside quotes."""
    data = np.frombuffer(rows, np.uint8)
    breaks = np.flatnonzero(data == ord("\n"))
    if len(breaks) == count:
        return np.arange(count + 1)
    ends = np.flatnonzero(np.searchsorted(np.flatnonzero(data == ord('"')), breaks) % 2 == 0)
    return np.concatenate([[0], ends + 1])
