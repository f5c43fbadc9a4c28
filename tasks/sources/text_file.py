"""Small files that people type or fill in: lists, settings and sheets."""

import csv
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ..errors import UserError
from . import limits
from .batch import NotTweets
from .encoding import detected_encoding, stray_byte
from .tables import SEPARATORS
from .workbook import first_sheet

RETYPE = "Retype it, and save the file as UTF-8."


def read_text(path: Path, largest_mb: int = 20) -> str:
    """The file's text, with its line ends as they are."""
    if not (size := path.stat().st_size):
        return ""
    if size > largest_mb * limits.MB:
        raise UserError(f"{path.name} is over the limit of {largest_mb} MB.")
    content = path.read_bytes()
    try:
        encoding = detected_encoding(head := content[: limits.MB])
        if fault := stray_byte(head, encoding):
            raise UserError(f"{path.name}: {fault}. {RETYPE}")
        return content.decode(encoding).removeprefix("\ufeff")
    except NotTweets as error:
        raise UserError(f"{path.name} is not text. Save it as UTF-8 text or CSV.") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path.name}: line {line:,} has a character that is not {encoding}. {RETYPE}"
        ) from error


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
