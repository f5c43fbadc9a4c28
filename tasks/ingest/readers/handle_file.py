"""A file that lists users: a plain list, or a table with a column of handles."""

import re
from itertools import dropwhile
from pathlib import Path

from ...core.errors import UserError
from . import limits
from .formats import TABLE
from .layout import find_paths, fold
from .sheets import read_rows, table_lines
from .tables import SEPARATORS

# Unlike `name` or `user`, no account in a plain list is likely to be called this.
SURE_HEADER = re.compile("handle|screenname|username")


def listed_handles(path: Path) -> list[str]:
    """The handles, ids or links, as typed. A list may have any separators, and `#` comments."""
    lines = [line.partition(" #")[0].strip() for line in table_lines(path)]
    lines = [line for line in lines if line.strip(SEPARATORS + '"') and not line.startswith("#")]
    if not lines:
        raise UserError(f"{path.name} lists no handles.")
    rows = [re.split(rf'"? *[{SEPARATORS}] *"?', line.strip('"')) for line in lines]
    if column := _handle_column(rows):
        return [row[column] for _, row in read_rows(path, [column])]
    # Guessing which cells of a table are handles would fetch strangers, at a price.
    under_title = list(dropwhile(lambda row: not any(row[1:]), rows))
    if len(under_title) > 1 and all(any(row[1:]) for row in under_title):
        raise UserError(f"{path.name} looks like a table. Call its column of handles `handle`.")
    return re.findall(rf'[^\s{SEPARATORS}"]+', "\n".join(lines))


def _handle_column(rows: list[list[str]]) -> str | None:
    """Its name, from the first row or from a header under a title."""
    top = rows[: limits.ROWS_ABOVE_HEADER + 1]
    names = [find_paths(TABLE, row, {}).get("handle", [""])[0] for row in top]
    sure = (name for name in names if SURE_HEADER.search(fold(name)) and name[0] != "@")
    return next(sure, names[0]).strip().lower() or None
