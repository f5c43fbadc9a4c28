"""Which encoding a text file is in."""

import codecs
import io

import chardet

from .errors import UserError

# Left to choose among all, a detector mistakes a few accents for Baltic or Greek.
ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252".split()


def named_encoding(name: str) -> str:
    """Python's own name for a text encoding."""
    try:
        return codecs.lookup(io.TextIOWrapper(io.BytesIO(), name).encoding).name
    except LookupError:
        raise UserError(f"'{name}' is not an encoding. Try utf-8, cp1252 or cp1251.") from None


def detected_encoding(head: bytes) -> str | None:
    """None if it is not text. ASCII counts as UTF-8, which the rest of the file may need."""
    name = chardet.detect(head, max_bytes=len(head), include_encodings=ENCODINGS)["encoding"]
    return name and named_encoding(name).replace("ascii", "utf-8")


def stray_byte(head: bytes, encoding: str) -> str | None:
    """What is wrong, if UTF-8 was taken for Windows-1252, which would garble its letters."""
    if encoding == "cp1252":
        try:
            head.decode()
        except UnicodeDecodeError as error:
            kept = head.decode(errors="ignore")
            plain, valid = len(kept.encode("ascii", "ignore")), len(kept.encode())
            if valid - plain > len(head) - valid:
                line = head.count(b"\n", 0, error.start) + 1
                return f"it is mostly UTF-8, but line {line:,} has a character that is not"
    return None
