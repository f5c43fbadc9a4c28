"""The words inside a hashtag."""

import re
from functools import lru_cache

from .language import english_frequencies

PARTS = re.compile(
    r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+|[A-Z]|\d+(?:(?:st|nd|rd|th|s)(?![a-z]))?"
)
LONGEST_WORD = 20
# Costs are in tenths of a Zipf point below certainty (90). Each further word costs a little more.
CERTAIN, EXTRA_WORD = 90, 6


def segment(letters: str) -> list[str]:
    """The likeliest English words that spell `letters`, or `letters` whole if none do."""
    frequencies, lower = english_frequencies(), letters.lower()
    if lower in frequencies or len(lower) < 5 or not lower.isascii():
        return [letters]
    best: dict[int, tuple[int, list[str]]] = {0: (0, [])}
    for start in range(len(lower)):
        if start not in best:
            continue
        for end in range(start + 1, min(start + LONGEST_WORD, len(lower)) + 1):
            zipf = frequencies.get(lower[start:end], 0)
            # Nearly any short string is some abbreviation, so short words must be common ones.
            if zipf >= {1: 69, 2: 55, 3: 38}.get(end - start, 1):
                cost = best[start][0] + CERTAIN - zipf + EXTRA_WORD
                if end not in best or cost < best[end][0]:
                    best[end] = (cost, [*best[start][1], letters[start:end]])
    return best[len(lower)][1] if len(lower) in best else [letters]


@lru_cache(maxsize=200_000)
def split_words(text: str) -> tuple[str, ...]:
    """The words of a hashtag or any other run-together text, in their own letter case.

    >>> split_words("#seaglasshunting"), split_words("#NYCMarathon2026")
    (('sea', 'glass', 'hunting'), ('NYC', 'Marathon', '2026'))
    """
    bare = text.removeprefix("#")
    if bare.lower() in english_frequencies():
        return (bare,)
    return tuple(word for part in PARTS.findall(bare) for word in segment(part)) or (bare,)


@lru_cache(maxsize=200_000)
def readable(tag: str) -> str:
    """A hashtag as its words, if they are all English ones; otherwise as it was written."""
    words = split_words(tag) if tag.startswith("#") else ()
    plain = all(
        word[0].isdigit()
        or word in ("a", "A", "I")
        or (word[1:] and word.lower() in english_frequencies())
        for word in words
    )
    return " ".join(words) if words and plain else tag
