"""Small files that people type or fill in: lists and settings."""

from pathlib import Path

from .encoding import detected_encoding, stray_byte
from .errors import UserError

MB = 1 << 20
RETYPE = "Retype it, and save the file as UTF-8."


def read_text(path: Path, largest_mb: int = 20) -> str:
    """The file's text, with its line ends as they are."""
    if not (size := path.stat().st_size):
        return ""
    if size > largest_mb * MB:
        raise UserError(f"{path.name} is over the limit of {largest_mb} MB.")
    content = path.read_bytes()
    try:
        if not (encoding := detected_encoding(head := content[:MB])):
            raise UserError(f"{path.name} is not text. Save it as UTF-8 text or CSV.")
        if fault := stray_byte(head, encoding):
            raise UserError(f"{path.name}: {fault}. {RETYPE}")
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path.name}: line {line:,} has a character that is not {encoding}. {RETYPE}"
        ) from error
