"""The words inside a hashtag."""

import re
from functools import lru_cache

from .language import english_frequencies

PARTS = re.compile(
    r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+|[A-Z]|\d+(?:(?:st|nd|rd|th|s)(?![a-z]))?"
)
CODE = re.compile(r"[A-Z]{2,}|\d+[A-Za-z]")
LONGEST_WORD = 20
YEAR = re.compile(r"(?:19|20)\d\d")
# How common a word must be where the writer marked it off, and where that is our guess.
KNOWN_WORD, SURE_WORD, MOST_GUESSED = 27, 33, 3
# Costs are in tenths of a Zipf point below certainty (90). Each further word costs a little more.
CERTAIN, EXTRA_WORD, UNKNOWN_LETTER, CLEARLY = 90, 6, 10, 20
# Nearly any short string is some abbreviation, so short words must be common ones.
LEAST_WHEN_SHORT = {1: 69, 2: 55, 3: 38}


def segment(frequencies: dict[str, int], letters: str) -> list[str]:
    """The likeliest words that spell `letters`, or `letters` whole if none do."""
    lower = letters.lower()
    if lower in frequencies or len(lower) < 5 or not lower.isascii():
        return [letters]
    best: dict[int, tuple[int, list[str]]] = {0: (0, [])}
    for start in range(len(lower)):
        if start not in best:
            continue
        for end in range(start + 1, min(start + LONGEST_WORD, len(lower)) + 1):
            zipf = frequencies.get(lower[start:end])
            if zipf and zipf >= LEAST_WHEN_SHORT.get(end - start, 1):
                cost = best[start][0] + CERTAIN - zipf + EXTRA_WORD
                if end not in best or cost < best[end][0]:
                    best[end] = (cost, [*best[start][1], letters[start:end]])
    return best[len(lower)][1] if len(lower) in best else [letters]


def unlikeliness(frequencies: dict[str, int], words: list[str]) -> int:
    """An unknown word counts as several, unless it is a code such as `NASUWT` or `3d`."""

    def unknown(word: str) -> int:
        return 0 if word.isupper() or word[0].isdigit() else -UNKNOWN_LETTER * len(word)

    zipfs = (frequencies.get(word.lower()) or unknown(word) for word in words)
    return sum(CERTAIN - zipf + EXTRA_WORD for zipf in zipfs)


def after(frequencies: dict[str, int], before: str, part: str) -> list[str]:
    """The word `before`, and then the words of `part`.

    After capitals or digits, the next letter may belong on either side: `HIVpositive` but
    `NYCMarathon`, and `3dprinting` but `100days`. It moves only for a clearly likelier reading.
    """
    plain = [before, *segment(frequencies, part)]
    if not (part[1:].islower() and CODE.fullmatch(before + part[0])):
        return plain
    rest = segment(frequencies, part[1:])
    moved = [before + part[0], *rest]
    gain = unlikeliness(frequencies, plain) - unlikeliness(frequencies, moved)
    is_english = frequencies.get(rest[0].lower(), 0) >= LEAST_WHEN_SHORT.get(len(rest[0]), 1)
    return moved if is_english and gain > CLEARLY else plain


def split_by(frequencies: dict[str, int], text: str) -> tuple[str, ...]:
    """The words of a run-together text, in their own letter case."""
    if text.lower() in frequencies or not (parts := PARTS.findall(text)):
        return (text,)
    words = segment(frequencies, parts[0])
    for part in parts[1:]:
        words[-1:] = after(frequencies, words[-1], part)
    return tuple(words)


@lru_cache(maxsize=200_000)
def split_words(text: str) -> tuple[str, ...]:
    """The English words of a hashtag.

    >>> split_words("#seaglasshunting"), split_words("#NYCMarathon2026")
    (('sea', 'glass', 'hunting'), ('NYC', 'Marathon', '2026'))
    """
    return split_by(english_frequencies(), text.removeprefix("#"))


def is_plain(word: str, least: int) -> bool:
    """Whether it is an English word that a reader would know, of at least that frequency."""
    zipf = english_frequencies().get(word.lower(), 0)
    return word.isalpha() and zipf >= max(least, LEAST_WHEN_SHORT.get(len(word), 0))


@lru_cache(maxsize=200_000)
def readable(tag: str) -> str:
    """A hashtag as its words, if there is no doubt about them; otherwise as it was written.

    Its writer's capitals are trusted, but no word between them is split again.

    >>> [*map(readable, ["#seaglasshunting", "#NYCMarathon2026", "#ThisWeddingIsBenAnnas"])]
    ['sea glass hunting', 'NYC Marathon 2026', '#ThisWeddingIsBenAnnas']
    """
    if not tag.startswith("#"):
        return tag
    parts = PARTS.findall(tag)
    year = [parts.pop()] if parts[1:] and YEAR.fullmatch(parts[-1]) else []
    words, least = (parts, KNOWN_WORD) if parts[1:] else (split_words("".join(parts)), SURE_WORD)
    if not words[1:]:
        least = 1
    is_acronym = [
        word.isupper() and word[1:] and word.lower() in english_frequencies() for word in words
    ]
    is_clear = all(
        sure or is_plain(word, least) for word, sure in zip(words, is_acronym, strict=True)
    )
    is_guess = not parts[1:] and (
        len(words) > MOST_GUESSED or (words[1:] and min(map(len, words)) < 3)
    )
    is_whole = "".join([*words, *year]) == tag[1:].replace("_", "")
    return " ".join([*words, *year]) if is_clear and is_whole and not is_guess else tag
