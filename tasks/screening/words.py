"""Terms and tweets as the judge reads them: plain words, with hashtags and handles split."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..text.coded import Coded
from ..text.hashtags import LONGEST_WORD, split_by

# Stands for punctuation, the edge of a hashtag or a handle, and the end of a text.
BREAK = "."
# These say nothing but that the words on either side belong together.
JOINERS = r"[\s_/=&-]+"
MARKS = r"[\x{300}-\x{36f}\p{Cf}]"
SHORT_LINK = r"https?://t\.co/\S*"
# A word this long is no accident, even in a hashtag whose other letters spell nothing.
LONG_WORD = 6


def unadorned(text: pl.Expr) -> pl.Expr:
    """Without accents, apostrophes, invisible marks or ornamental letters."""
    return text.str.replace_all("['’‘`´]", "").str.normalize("NFKD").str.replace_all(MARKS, "")


@dataclass(frozen=True)
class Words:
    """All the texts' words in one sequence, with a BREAK before and after each text.

    Word i is `written[ids[i]]`, and `lower[ids[i]]` in lower case.
    """

    written: pl.Series
    lower: pl.Series
    ids: np.ndarray
    offsets: np.ndarray

    def at(self, places: np.ndarray) -> pl.Series:
        return self.written.gather(self.ids[places])

    def text_of(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, places, side="right") - 1

    def are_breaks(self, places: np.ndarray) -> np.ndarray:
        return (self.lower == BREAK).to_numpy()[self.ids[places]]


def respell(coded: Coded, spellings: pl.Series) -> Coded:
    """Put in place of each distinct word its spelling, which may be several words or none."""
    respelled = Coded.split(Coded(spellings, coded.ids, coded.offsets).join())
    return respelled.keep(respelled.spread(respelled.vocabulary != ""))


def punctuated(chunks: pl.Series) -> pl.Series:
    """What stood between two spaces, as tokens and breaks with spaces between them."""
    return (
        chunks.to_frame("chunk")
        .select(
            unadorned(pl.col("chunk").str.replace_all(SHORT_LINK, BREAK))
            .str.replace_all(r"[#@](\w+\+?)", f"{BREAK}${{1}}{BREAK}")
            .str.replace_all(JOINERS, " ")
            .str.replace_all(r"[^\p{L}\p{N}\p{M}+ ]+", f" {BREAK} ")
            .str.replace_all("+", " + ", literal=True)
        )
        .to_series()
    )


def peeled(frequencies: dict[str, int], word: str) -> str:
    """An unknown word, with a space after a long word that begins it or before one that ends it."""
    if (lower := word.lower()) not in frequencies:
        for size in range(min(len(lower) - 1, LONGEST_WORD), LONG_WORD - 1, -1):
            if lower[:size] in frequencies:
                return f"{word[:size]} {word[size:]}"
            if lower[-size:] in frequencies:
                return f"{word[:-size]} {word[-size:]}"
    return word


def spaced(frequencies: dict[str, int], token: str) -> str:
    return " ".join(peeled(frequencies, word) for word in split_by(frequencies, token))


def read_words(texts: pl.Series, frequencies: dict[str, int]) -> Words:
    """`frequencies` has the words that are known, in tenths of a Zipf point."""
    lines = texts.str.replace_all(r"[\r\n]", f" {BREAK} ")
    chunks = Coded.split(f"{BREAK} " + lines + f" {BREAK}")
    tokens = respell(chunks, punctuated(chunks.vocabulary))
    split = [
        token if token.lower() in frequencies else spaced(frequencies, token)
        for token in tokens.vocabulary.to_list()
    ]
    words = respell(tokens, pl.Series(split, dtype=pl.String))
    return Words(words.vocabulary, words.vocabulary.str.to_lowercase(), words.ids, words.offsets)
