"""Reading a judge's filled sheet."""

from pathlib import Path

import numpy as np

from ..core.errors import UserError
from ..ingest.readers.sheets import read_rows
from .study import Row

VERDICTS = {
    **dict.fromkeys(["y", "yes", "1", "1.0", "true", "right"], 1.0),
    **dict.fromkeys(["n", "no", "0", "0.0", "false", "wrong"], 0.0),
    "": np.nan,
}


def read_sheet(path: Path, items: list[Row]) -> np.ndarray:
    """1, 0 or NaN (not judged) for each item. Rows are matched by number, in any order."""
    verdicts = np.full(len(items), np.nan)
    strangers = []
    for line, row in read_rows(path, ["item", "tag", "right"]):
        where, number = f"{path.name}, line {line}", row["item"].removesuffix(".0")
        if not (number.isdecimal() and 1 <= int(number) <= len(items)):
            raise UserError(f"{where}: {row['item']!r} is no item of this study.")
        if (verdict := VERDICTS.get(row["right"].lower())) is None:
            raise UserError(f"{where}: write y or n under `right`, not {row['right']!r}.")
        index = int(number) - 1
        if verdicts[index] == 1 - verdict:
            raise UserError(f"{where}: item {number} has the opposite verdict on an earlier line.")
        verdicts[index] = verdicts[index] if np.isnan(verdict) else verdict
        strangers.append(row["tag"].lower().lstrip("'") != items[index]["tag"].lstrip("'"))
    # A spreadsheet may turn the odd tag into a date or a number, but not most of them.
    if 2 * sum(strangers) > len(strangers):
        raise UserError(f"{path.name} has other tags than this study. Is it from another one?")
    if np.isnan(verdicts).all():
        raise UserError(f"{path.name} has no verdicts. Write y or n under `right`.")
    return verdicts
