"""`fieldmarks import` and `unimport`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cyclopts import Parameter

from ..runner import run_flow
from .options import Here, existing, given


@Parameter(name="*", group="Reading files")
@dataclass(kw_only=True)
class Reading:
    """The fields of ImportOptions, which is not imported here: pydantic is slow to load.

    Args:
        author_column: The column that holds the author's handle.
        text_column: The column that holds the text.
        id_column: The column that holds the tweet's id.
        date_column: The column that holds the date and time.
        author: The author of a file with no author column. By default, the file's name.
        date_order: How to read 01/02/2024.
        encoding: For text that is not Unicode or Windows-1252.
    """

    author_column: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    date_column: str | None = None
    author: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    encoding: str | None = None


def import_options(reading: Reading | None) -> dict[str, str]:
    return given(**vars(reading)) if reading else {}


def import_(files: list[Path], /, *, reading: Reading | None = None, workspace: Here) -> None:
    """Add the tweets in files to the workspace, without tagging them.

    Args:
        files: Files, folders or zips.
    """
    run_flow("import_tweets", workspace, files=existing(files), options=import_options(reading))
    print("\nTag them with `fieldmarks tag`.")


def unimport(files: list[Path], /, *, workspace: Here) -> None:
    """Take back imported tweets or labels. Nobody is banned: they can be imported again.

    Args:
        files: As imported. They need not still exist.
    """
    run_flow("unimport", workspace, files=[path.expanduser().resolve() for path in files])
