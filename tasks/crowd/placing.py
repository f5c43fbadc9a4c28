"""Putting a worker's spans on the text, and repairing offsets that count something else.

Browsers count an emoji as two characters (UTF-16), and some tools count bytes. Python and the
warehouse count code points.
"""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from ..spans.spans import Span
from ..spans.tokens import Offsets, to_tokens
from .submissions import Mark

NEARBY = 20  # characters that a quoted span may have drifted, if its text occurs several times


class Placed(NamedTuple):
    span: Span
    repaired: bool


class Unplaceable(Exception):
    """Its message says why."""


def whole_number(value: Any) -> int | None:
    match = re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", str(value).strip(), re.ASCII)
    return int(match[1]) if match else None


def recount(text: str, start: int, end: int, encoding: str) -> tuple[int, int] | None:
    """Offsets in an encoding's units as code points, if both fall between characters."""
    if text.isascii():
        return (start, end) if end <= len(text) else None
    unit = len("a".encode(encoding))
    sizes = (len(character.encode(encoding)) // unit for character in text[:end])
    index = {units: point for point, units in enumerate(accumulate(sizes, initial=0))}
    return (index[start], index[end]) if start in index and end in index else None


def readings(text: str, mark: Mark) -> dict[str, tuple[int, int]]:
    """What the offsets mean, by each way of counting under which they fit in the text."""
    start, end = whole_number(mark.start), whole_number(mark.end)
    if start is None or end is None or start >= end:
        return {}
    found = {x: recount(text, start, end, x) for x in ("utf-32-le", "utf-16-le", "utf-8")}
    return {encoding: place for encoding, place in found.items() if place}


def is_aligned(text: str, place: tuple[int, int] | None, offsets: Offsets) -> bool:
    """Whether a span covers whole tokens, as people's spans do."""
    span = place and to_tokens(Span(*place, ""), offsets)
    if not place or not span:
        return False
    return (
        text[place[0] : place[1]].strip() == text[offsets[span.start][0] : offsets[span.end - 1][1]]
    )


def utf16_lead(text: str, marks: Iterable[Mark], offsets: Offsets) -> int:
    """How many more spans fit the tokens when counted in UTF-16 than in code points."""
    if text.isascii():
        return 0
    options = [readings(text, mark) for mark in marks]
    fits = [
        sum(is_aligned(text, x.get(unit), offsets) for x in options)
        for unit in ("utf-16-le", "utf-32-le")
    ]
    return fits[0] - fits[1]


def place(text: str, mark: Mark, offsets: Offsets, *, utf16: bool) -> Placed:
    """The span in code points. Where the file quotes the span's text, that decides."""
    label = " ".join(str(mark.label).split()) if isinstance(mark.label, str | int) else ""
    if not label:
        raise Unplaceable("has no label")
    options = readings(text, mark)
    if isinstance(mark.text, str) and mark.text.strip():
        start, end = by_quotation(text, mark.text, list(options.values()), whole_number(mark.start))
    else:
        units = ["utf-16-le", "utf-32-le"] if utf16 else ["utf-32-le", "utf-16-le"]
        places = [options[unit] for unit in units if unit in options]
        if not places:
            raise Unplaceable(f"is not within the text's {len(text):,} characters")
        start, end = max(places, key=lambda place: is_aligned(text, place, offsets))
    covered = text[start:end]
    if not covered.strip():
        raise Unplaceable("covers only blank space")
    trimmed = Span(end - len(covered.lstrip()), start + len(covered.rstrip()), label)
    return Placed(trimmed, (start, end) != options.get("utf-32-le"))


def by_quotation(
    text: str, quoted: str, options: list[tuple[int, int]], near: int | None
) -> tuple[int, int]:
    # Label Studio writes a line break in a span as a backslash and an n.
    pattern = re.compile(r"(?:\s|\\n)+".join(map(re.escape, quoted.replace("\\n", " ").split())))
    for start, end in options:
        if text[start:end] == quoted or pattern.fullmatch(text[start:end].strip()):
            return start, end
    found = sorted(
        (x.span() for x in pattern.finditer(text)), key=lambda x: abs(x[0] - (near or 0))
    )
    if not found:
        raise Unplaceable("quotes words that are not in the text")
    if len(found) > 1 and (near is None or abs(found[0][0] - near) > NEARBY):
        raise Unplaceable("quotes words that occur several times, but not there")
    return found[0]


def on_tokens(spans: Iterable[Span], offsets: Offsets) -> dict[Span, Span]:
    """Spans of characters, and the tokens they touch. Of two that overlap, the outer one stays."""
    kept: dict[Span, Span] = {}
    reach = 0
    for span in sorted(set(spans), key=lambda span: (span.start, -span.end, span.label)):
        tokens = to_tokens(span, offsets)
        if tokens and tokens.start >= reach:
            kept[span], reach = tokens, tokens.end
    return kept
