"""Showing users' text in a terminal."""

import re
import sys
from collections.abc import Sequence

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def printable(value: object) -> str:
    """One line that cannot move the cursor or recolour the terminal."""
    return CONTROL.sub(" ", str(value))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[object]], if_empty: str = ""
) -> None:
    """Columns under a ruled header: fitted to a terminal, and for a pipe a line a row."""
    cells = [[printable("" if cell is None else cell) for cell in row] for row in [header, *rows]]
    if if_empty and not rows:
        print(if_empty)
    elif sys.stdout.isatty():
        from rich import box
        from rich.console import Console
        from rich.table import Column, Table

        columns = (Column(name, overflow="fold") for name in cells[0])
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in cells[1:]:
            table.add_row(*row)
        Console(markup=False, emoji=False, highlight=False).print(table)
    else:
        # rich would take minutes over a million rows.
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * min(width, 60) for width in widths])
        print(
            "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells)
        )
