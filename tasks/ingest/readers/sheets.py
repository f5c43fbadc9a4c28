"""Small tables that people fill in, as CSV or as a workbook."""

import csv
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import UserError
from ...core.text_file import read_text
from . import limits
from .tables import SEPARATORS
from .workbook import first_sheet


def table_lines(path: Path) -> list[str]:
    """The lines of a text file, or of a workbook's first sheet written as CSV."""
    text = io.StringIO(newline=None)
    if zipfile.is_zipfile(path):
        csv.writer(text).writerows(first_sheet(path))
    else:
        text.write(read_text(path))
    text.seek(0)
    return text.readlines()


def read_rows(path: Path, columns: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and `columns`, from below the first line that names them all."""
    lines = table_lines(path)
    for above, line in enumerate(lines[: limits.ROWS_ABOVE_HEADER + 1]):
        for separator in SEPARATORS:
            header = [name.strip(' "\n').lower() for name in line.split(separator)]
            if set(columns) <= set(header):
                reader = csv.DictReader(lines[above + 1 :], header, restval="", delimiter=separator)
                for row in reader:
                    if any(cells := [row[name].strip() for name in columns]):
                        yield above + 1 + reader.line_num, dict(zip(columns, cells, strict=True))
                return
    raise UserError(f"{path.name} needs a header with the columns {', '.join(columns)}.")
