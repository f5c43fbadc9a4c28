"""A text file as blocks of whole lines, in UTF-8 with Unix line ends."""

import codecs
import io
import re
from collections.abc import Iterator

from ...core.errors import UserError
from . import limits
from .members import Member


def text_blocks(member: Member, encoding: str) -> Iterator[bytes]:
    """Each block ends with a line break, unless it is part of a line that is over the limit."""
    rest, old_mac = b"", None
    for chunk in _chunks(member, encoding):
        if old_mac is None:
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
            # Elsewhere a lone carriage return is part of a tweet.
            old_mac = bool(re.match(rb"[^\r\n]*+\r(?!\r?\n)", chunk))
        chunk = rest + (chunk.replace(b"\r", b"\n") if old_mac else chunk)
        end = chunk.rfind(b"\n") + 1
        if not end and len(chunk) > limits.RECORD_BYTES:
            end = chunk.rfind(b",") + 1 or len(chunk)  # Not in the middle of a character.
        rest = chunk[end:]
        if end:
            yield chunk[:end].replace(b"\r\n", b"\n") if b"\r" in chunk else chunk[:end]
    if rest:
        yield rest + b"\n"


def whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """For every reader but that of JSON documents, which may be one line of any length."""
    for block in blocks:
        if not 0 <= block.find(b"\n") <= limits.RECORD_BYTES:
            raise too_large("a line")
        yield block


def _chunks(member: Member, encoding: str) -> Iterator[bytes]:
    with member.open() as stream:
        if encoding in ("ascii", "utf-8", "utf-8-sig"):
            # Finishing the line here spares cutting the block and copying it again.
            size = limits.BLOCK_BYTES
            yield from iter(lambda: stream.read(size) + stream.readline(size // 16), b"")
        else:
            text = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
            yield from iter(lambda: text.read(limits.BLOCK_BYTES).encode(), b"")


def too_large(what: str) -> UserError:
    return UserError(f"{what} is over {limits.RECORD_BYTES // limits.MB} MB, which is the limit.")
