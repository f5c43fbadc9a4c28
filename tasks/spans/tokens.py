"""Splitting text into the recogniser's tokens, with offsets into the text as it is."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import regex

from .spans import Span

Offsets = Sequence[tuple[int, int]]

# Scripts without spaces get a token a character, so that a span can start anywhere in them.
LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\ufe0f\u200d\u20e3]]"
TOKEN = regex.compile(
    rf"""
      [A-Za-z]++(?=[ ]|$)                        # most tokens, found cheaply
    | https?://\S+
    | @\w+(?:(?:\.\w+){{2,}}|@\w+(?:\.\w+)+)?    # X, Bluesky and Mastodon handles
    | (?:[A-Za-z]\.){{2,}}                       # U.S.
    | \d+(?:[.,:/]\d+)+\w*
    | (?<=\w)['’][sS]\b                          # a possessive is no part of a name
    | \#?{LETTER}+(?:(?:&|['’](?![sS]\b)){LETTER}+)*
    | [.!?]+
    | (?=\S)\X
    """,
    regex.VERBOSE | regex.VERSION1,
)


def tokenise(text: str) -> list[str]:
    return TOKEN.findall(text)


def locate(text: str, tokens: Iterable[str]) -> list[tuple[int, int]]:
    """Where each of the text's tokens starts and ends."""
    offsets, end = [], 0
    for token in tokens:
        start = text.index(token, end)
        end = start + len(token)
        offsets.append((start, end))
    return offsets


def to_tokens(span: Span, offsets: Offsets) -> Span | None:
    """The tokens that a span of characters touches, if any."""
    first = bisect_right(offsets, span.start, key=lambda token: token[1])
    last = bisect_left(offsets, span.end, key=lambda token: token[0])
    return Span(first, last, span.label) if first < last else None


def to_characters(span: Span, offsets: Offsets) -> Span:
    return Span(offsets[span.start][0], offsets[span.end - 1][1], span.label)
