"""A file that lists a group of users: plain text, CSV or an Excel workbook."""

import csv
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import UserError
from ..sources.services.handles import listed_handles


def first_sheet(path: Path) -> list[tuple[object, ...]]:
    import openpyxl

    try:
        with path.open("rb") as file:
            sheet = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[0]
            sheet.reset_dimensions()
            return [row for row in sheet.iter_rows(values_only=True) if any(row)]
    except (KeyError, ValueError, zipfile.BadZipFile) as error:
        raise UserError(f"{path.name} is not a workbook. Save it as .xlsx or CSV.") from error


def read_group(path: Path) -> list[str]:
    """Its handles, ids or links, read as `fetch` reads a file of handles."""
    if not zipfile.is_zipfile(path.resolve(strict=True)):
        return listed_handles(path)
    with TemporaryDirectory() as folder:
        copy = Path(folder) / path.name
        with copy.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(first_sheet(path))
        return listed_handles(copy)
