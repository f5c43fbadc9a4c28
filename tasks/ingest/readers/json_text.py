"""Cutting JSON text into records of one line each, whether it is JSON Lines or a document."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from ...core.errors import UserError
from . import limits
from .blocks import too_large, whole_lines
from .formats import WRAPPERS
from .values import UNDECODABLE

# What may precede the first record: a code fence, comments, or an archive's assignment.
PREAMBLE = re.compile(rb"(?:\s+|```\w*|//[^\n]*|window\.YTD\.[\w.]+\s*=)*+")
LIST_UNDER_KEY = re.compile(rb'\{[^\[{]{0,500}?"(?:%b)"\s*:\s*(?=\[)' % "|".join(WRAPPERS).encode())
INDENTED = re.compile(rb'\{(?:[^\n]*[\[{,])?[ \t]*\n\s*(?:"|[ \t]\{)')
BETWEEN = re.compile(r"(?:[\s,;\[\]]+|```\w*|//[^\n]*)*+")
# Python writes a missing value as NaN.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
TOO_DEEP = f"it is nested over {limits.JSON_DEPTH:,} levels deep, which is the limit"


@dataclass
class Records:
    texts: list[bytes] = field(default_factory=list)  # Each ends with a line break.
    lines: list[int] = field(default_factory=list)
    unreadable: list[tuple[int, str]] = field(default_factory=list)
    joined: bytes = b""  # The texts as one block, where they came that way.

    def add(self, line: int, text: bytes) -> None:
        self.lines.append(line)
        self.texts.append(text)


def is_json(head: bytes) -> bool:
    start = _start(head)
    opens = re.match(rb'\{\s*["}\']|\[[\s\[]*(?:[{\]]|\Z)', head[start : start + 4096])
    return bool(opens or re.match(rb'[^\n]*\n\{"', head))  # Or its first line is cut.


def _start(head: bytes) -> int:
    preamble = PREAMBLE.match(head)
    return preamble.end() if preamble else 0


def split_records(blocks: Iterator[bytes]) -> Iterator[Records]:
    first = next(blocks)
    start = _start(first)
    line, first = first.count(b"\n", 0, start) + 1, first[start:]
    if (opening := LIST_UNDER_KEY.match(first)) and _is_one_long_value(first):
        line += first.count(b"\n", 0, opening.end())
        return _document_records(chain([first[opening.end() :]], blocks), line, one_list=True)
    if first.startswith(b"[") or INDENTED.match(first) or _has_no_line_ends(first):
        return _document_records(chain([first], blocks), line)
    return _line_records(whole_lines(chain([first], blocks)), line)


def _is_one_long_value(block: bytes) -> bool:
    """True if the block's first value may run past it. A shorter one is read as one record."""
    if len(block) < limits.BLOCK_BYTES // 2:
        return False
    try:
        DECODER.raw_decode(block.decode(errors="replace"))
    except ValueError, RecursionError:
        return not re.match(rb'[^\n]*\n\{"', block)  # Unless it is a broken first line.
    return False


def _has_no_line_ends(block: bytes) -> bool:
    line = block[: block.find(b"\n")].decode(errors="replace")
    try:
        return line[DECODER.raw_decode(line)[1] :].lstrip(" ,").startswith("{")
    except ValueError, RecursionError:
        return False


def _line_records(blocks: Iterator[bytes], line: int) -> Iterator[Records]:
    for block in blocks:
        texts = io.BytesIO(block).readlines()
        yield Records(texts, list(range(line, line + len(texts))), joined=block)
        line += len(texts)


def parse(text: bytes) -> Any:
    """One line's value. Raises ValueError with the reason if it has none."""
    line = text.decode(errors="surrogateescape")
    try:
        value = DECODER.decode(re.sub("[\udc80-\udcff]", UNDECODABLE, line).strip().rstrip(","))
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except ValueError as error:
        raise ValueError(_reason(error)) from None
    if line.count("[") + line.count("{") > limits.JSON_DEPTH and _is_too_deep(value):
        raise ValueError(TOO_DEEP)
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.JSON_DEPTH):
        nests = (part.values() if isinstance(part, dict) else part for part in level)
        level = [part for nest in nests for part in nest if isinstance(part, dict | list)]
    return bool(level)


def _reason(error: ValueError) -> str:
    cause = error.msg.removesuffix(" at").lower() if isinstance(error, json.JSONDecodeError) else ""
    return f"it is not valid JSON ({cause or 'a number is too long'})"


def as_line(value: Any) -> bytes:
    """Half of an emoji, which cutting a tweet short leaves, is dropped."""
    return json.dumps(value, ensure_ascii=False).encode(errors="ignore") + b"\n"


def _document_records(
    blocks: Iterator[bytes], line: int, *, one_list: bool = False
) -> Iterator[Records]:
    """The objects of a list, or of several in a row, without holding the whole document."""
    text = next(blocks).decode(errors="replace")
    for block in chain(blocks, [b""]):
        records, end = _take_records(text, line, last=not block, one_list=one_list)
        yield records
        line += text.count("\n", 0, end)
        if len(text) - end > limits.RECORD_BYTES:
            raise too_large(f"the record at line {line:,}")
        text = text[end:] + block.decode(errors="replace")


def _take_records(text: str, line: int, *, last: bool, one_list: bool) -> tuple[Records, int]:
    """The records that are whole in `text`, and where the rest begins."""
    records, at, counted = Records(), 0, 0
    while (start := _skip(text, at)) < len(text) and not (one_list and "]" in text[at:start]):
        line, counted = line + text.count("\n", counted, start), start
        try:
            _, at = DECODER.raw_decode(text, start)
            records.add(line, text[start:at].replace("\n", " ").encode() + b"\n")
        except RecursionError:
            raise UserError(f"line {line:,}: {TOO_DEEP}.") from None
        except ValueError as error:
            following = _next_record(text, start)
            if not last and following in (None, len(text)):
                break  # It may only be cut by the end of the block.
            if following is None and re.search(r'\{\s*"', text[getattr(error, "pos", start) + 1 :]):
                raise UserError(
                    f"line {line:,}: {_reason(error)}, and the records after it cannot be told "
                    "apart. Mend it, or save the file with one record a line."
                ) from None
            records.unreadable.append((line, _reason(error)))
            at = following or len(text)
    return records, at


def _skip(text: str, at: int) -> int:
    between = BETWEEN.match(text, at)
    return between.end() if between else at


def _next_record(text: str, start: int) -> int | None:
    """After a broken record, the next brace that is indented as it was, or else the text's end.

    None if the records do not each start a line.
    """
    before = text.rfind("\n", 0, start)
    indent = text[before + 1 : start]
    if before < 0 or indent.strip(" \t"):
        return None
    found = text.find(f"\n{indent}{{", start)
    return found if found >= 0 else len(text)
