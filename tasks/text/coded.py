"""Rows of words as integers, so that each distinct word is worked on once."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc


def spaced(values: pa.Array, offsets: np.ndarray) -> pl.Series:
    lists = pa.LargeListArray.from_arrays(offsets, values)
    return pl.Series(pc.binary_join(lists, pa.scalar(" ", pa.large_string())))


def as_arrow(strings: pl.Series) -> pa.Array:
    return strings.cast(pl.String).rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())


@dataclass(frozen=True)
class Coded:
    """Row i holds the words `vocabulary[ids[offsets[i] : offsets[i + 1]]]`."""

    vocabulary: pl.Series
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def split(cls, texts: pl.Series) -> Coded:
        """Split at each single space, so that two in a row leave an empty word between them."""
        lists = pc.split_pattern(as_arrow(texts), " ")
        return cls.encode(lists.flatten(), pc.list_value_length(lists).to_numpy())

    @classmethod
    def from_lists(cls, rows: pl.Series) -> Coded:
        rows = rows.cast(pl.List(pl.String))
        flat = rows.filter(rows.list.len() > 0).explode()
        return cls.encode(as_arrow(flat), rows.list.len().to_numpy())

    @classmethod
    def encode(cls, words: pa.Array, lengths: np.ndarray) -> Coded:
        coded = words.dictionary_encode()
        offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        return cls(pl.Series("word", coded.dictionary), coded.indices.to_numpy(), offsets)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def rows(self) -> np.ndarray:
        """The row of each word."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), self.lengths)

    def spread(self, per_distinct: pl.Series) -> np.ndarray:
        """A value for each word, from one for each distinct word."""
        return per_distinct.to_numpy()[self.ids]

    def sums(self, per_word: np.ndarray) -> np.ndarray:
        """Each row's total of whole numbers."""
        running = np.concatenate([[0], np.cumsum(per_word, dtype=np.int64)])
        return np.diff(running[self.offsets])

    def keep(self, wanted: np.ndarray) -> Coded:
        offsets = np.concatenate([[0], np.cumsum(self.sums(wanted))])
        return replace(self, ids=self.ids[wanted], offsets=offsets)

    def join(self) -> pl.Series:
        """Each row's words with a space between them."""
        return spaced(as_arrow(self.vocabulary).take(self.ids), self.offsets)


def split_at_gaps(cleaned: pl.Series) -> tuple[Coded, np.ndarray]:
    """The words, and whether each follows another of its row with a single space between."""
    spaced = Coded.split(cleaned)
    is_gap = spaced.spread(spaced.vocabulary == "")
    joined = ~np.roll(is_gap, 1)
    joined[spaced.offsets[:-1]] = False
    return spaced.keep(~is_gap), joined[~is_gap]
