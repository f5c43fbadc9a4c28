"""Opening and saving the files that hold labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..core.errors import UserError
from ..core.text_file import read_text
from ..core.whole_files import sha256

LARGEST_MB = 200


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Start any message from the body with the place that it is about."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from error


@contextmanager
def contents(path: Path) -> Iterator[str]:
    """The file's text. Any message from the body is about this file."""
    text = read_text(path, LARGEST_MB)
    with blaming(path.name):
        if not text.strip():
            raise UserError("it is empty.")
        yield text


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def describe(path: Path) -> dict[str, Any]:
    return {"file": str(path), "sha256": sha256(path)}
