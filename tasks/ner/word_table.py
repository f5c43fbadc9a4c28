"""The shipped table of what is known about common words. training/ner_word_table.py builds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import regex

from ..spans.spans import Floats, Ints

DATA = Path(__file__).parent / "data"
TABLE = DATA / "words.npz"
# Not text/hashtags.py, which also splits lower-case runs and keeps numbers. Models are trained
# on these parts, and the shipped one loses up to 0.7 F1 on the dev splits with those.
PARTS = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+")


@dataclass(frozen=True)
class WordTable:
    rows: dict[str, int]
    values: Ints
    scale: Floats
    tags: Ints  # see word_tags.py

    @property
    def width(self) -> int:
        return len(self.scale) + 2

    def lookup(self, words: Sequence[str]) -> Floats:
        """A row per word, then whether it was found whole, and whether in parts.

        A word that isn't listed, such as `#NewYork` or `Paris-based`, is the mean of its parts.
        """
        found = np.array([self.rows.get(word.lower().lstrip("#"), -1) for word in words], int)
        table = np.zeros((len(words), self.width), np.float32)
        table[found >= 0, :-2] = self.values[found[found >= 0]]
        table[:, -2] = found >= 0
        parts = [
            (i, row) for i in np.flatnonzero(found < 0).tolist() for row in self._parts(words[i])
        ]
        if parts:
            owners, rows = np.array(parts).T
            split, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
            sums = np.add.reduceat(self.values[rows].astype(np.float32), firsts)
            table[split, :-2], table[split, -1] = sums / counts[:, None], 1
        table[:, :-2] *= self.scale
        return table

    def _parts(self, word: str) -> list[int]:
        parts = (part.lower() for part in PARTS.findall(word))
        return [self.rows[part] for part in parts if part in self.rows]


@cache
def load_word_table() -> WordTable:
    with np.load(TABLE, allow_pickle=False) as file:
        words = file["words"].tobytes().decode().split("\n")
        return WordTable(
            {word: row for row, word in enumerate(words)},
            file["values"],
            file["scale"],
            file["tags"],
        )
