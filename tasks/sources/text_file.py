"""Small files that people type or fill in: lists, settings and sheets."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from ..errors import UserError
from .batch import NotTweets
from .blocks import encoding_of
from .members import disk_member


def read_text(path: Path, largest_mb: int = 20) -> str:
    """The file's text, with its line ends as they are."""
    if not (size := path.stat().st_size):
        return ""
    if size > largest_mb << 20:
        raise UserError(f"{path.name} is over the limit of {largest_mb} MB.")
    try:
        return path.read_bytes().decode(encoding_of(disk_member(path), "")).removeprefix("\ufeff")
    except (NotTweets, UnicodeError) as error:
        raise UserError(f"{path.name} is not text. Save it as UTF-8 text or CSV.") from error


def read_rows(path: Path, columns: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and `columns`, from below the first line that names them all."""
    lines = list(io.StringIO(read_text(path), newline=None))
    for above, line in enumerate(lines[:20]):
        for separator in ",;\t|":
            header = [name.strip(' "\n').lower() for name in line.split(separator)]
            if set(columns) <= set(header):
                reader = csv.DictReader(lines[above + 1 :], header, restval="", delimiter=separator)
                for row in reader:
                    if any(cells := [row[name].strip() for name in columns]):
                        yield above + 1 + reader.line_num, dict(zip(columns, cells, strict=True))
                return
    raise UserError(f"{path.name} needs a header with the columns {', '.join(columns)}.")
