"""Every word, hashtag and phrase that could name an interest, where it was written."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from ..screening.keys import singular, squash
from .tokens import Tokens

LONGEST = 4
# Words that may stand inside a name: Bank of America, Tour de France, Lord of the Rings.
CONNECTORS = ["of", "the", "de", "and", "&", "for", "on", "in", "'s", "del", "la", "da", "van"]


def word_traits(words: pl.Series) -> pl.DataFrame:
    word = pl.col("word")
    return (
        words.to_frame("word")
        .with_columns(squashed=squash(word))
        .with_columns(
            last=singular(pl.col("squashed")),
            is_hashtag=word.str.starts_with("#"),
            is_capital=word.str.contains(r"^#?\p{Lu}"),
            is_connector=word.str.to_lowercase().is_in(CONNECTORS),
            is_gerund=word.str.contains(r"(?i)^\p{L}{3,}ing$"),
            is_number=word.str.contains(r"^\d{1,3}$"),
        )
    )


class Sequence:
    """A shard's tokens as flags, which can be read some places ahead or behind."""

    def __init__(self, tokens: Tokens) -> None:
        self.words = tokens.words
        self.traits = traits = word_traits(tokens.words)
        self.size = len(tokens.table)
        self.word = tokens.table["word"].to_numpy()
        pos = tokens.table["pos"].to_numpy()
        is_candidate = tokens.table["stem"].to_numpy() > 0
        flags = {name: traits[name].to_numpy()[self.word] for name in traits.columns[3:]}
        self.hashtag, self.capital = flags["is_hashtag"], flags["is_capital"]
        self.connector, self.number = flags["is_connector"], flags["is_number"]
        self.proper = is_candidate & (pos == ord("P"))
        self.noun = is_candidate & ((pos != ord("J")) | self.hashtag)
        self.gerund = flags["is_gerund"] & (pos == ord("V"))
        self.part = is_candidate & ~self.hashtag
        self.name = self.proper & self.capital & self.part
        self.joined = ~tokens.table["after_gap"].to_numpy()

    def at(self, values: np.ndarray, offset: int) -> np.ndarray:
        """Wraps around the shard, which is harmless: every tweet begins after a gap."""
        return np.roll(values, -offset)

    def starts(self, length: int) -> np.ndarray:
        """Whether a candidate of `length` adjacent words begins at each token."""
        if length == 1:
            return self.noun | self.gerund
        last = length - 1
        ends_well = self.at(self.part & self.noun | self.gerund, last)
        plain = (self.part | self.gerund & (length == 2)) & ends_well & (length < LONGEST)
        plain |= self.proper & self.part & self.at(self.number, 1) & (length == 2)
        capital = self.capital & self.part
        name = capital & self.at(capital, last)
        # `freedom of speech` needs no capitals; it must recur or be known, like any phrase.
        name |= self.part & self.noun & self.at(self.part & self.noun, last) & (length == 3)
        adjacent = self.at(self.joined, last)
        for inner in range(1, last):
            adjacent &= self.at(self.joined, inner)
            plain &= self.at(self.part, inner)
            name &= self.at(capital | self.connector, inner)
        return (plain | name) & adjacent


def name_starts(names: pl.Series, sequence: Sequence) -> Iterator[tuple[int, np.ndarray]]:
    """For each length, where one of `names` begins, whatever its words' POS (`breaking bad`)."""
    parts = names.str.split(" ")
    known = parts.explode().unique()
    codes = dict(zip(known, range(1, len(known) + 1), strict=True))
    coded = sequence.words.str.to_lowercase().replace_strict(
        codes, default=0, return_dtype=pl.UInt64
    )
    word, base = coded.to_numpy()[sequence.word], np.uint64(len(known) + 1)
    start = np.flatnonzero(word)
    run = word[start]
    for length in range(2, LONGEST + 1):
        place = (start + length - 1) % sequence.size
        fits = sequence.joined[place] & (word[place] > 0)
        # A run of words is one number, with a digit in base `base` for each word.
        start, run = start[fits], run[fits] * base + word[place[fits]]
        fitting = parts.filter(parts.list.len() == length)
        wanted = np.zeros(len(fitting), np.uint64)
        for i in range(length):
            piece = fitting.list.get(i).replace_strict(codes, return_dtype=pl.UInt64)
            wanted = wanted * base + piece.to_numpy()
        yield length, start[pl.Series(run).is_in(pl.Series(wanted).implode()).to_numpy()]


def written_at(start: np.ndarray, length: np.ndarray, sequence: Sequence) -> pl.DataFrame:
    """How the words at each place were written."""
    end, after = start + length - 1, (start + length) % sequence.size
    name = sequence.name
    columns = {
        "start": start,
        "length": length.astype(np.uint8),
        "is_hashtag": sequence.hashtag[start],
        "is_proper": sequence.proper[end],
        "is_verb": sequence.gerund[end] | sequence.gerund[start],
        "is_lower": ~sequence.capital[start] | ~sequence.capital[end] & ~sequence.number[end],
        # A modifier (`climate` in `climate change`), or the head of a longer phrase.
        "goes_on": sequence.part[end]
        & sequence.joined[after]
        & sequence.part[after]
        & sequence.noun[after],
        "is_modified": sequence.part[start] & sequence.joined[start] & sequence.part[start - 1],
        "cuts_name": name[end] & sequence.joined[after] & name[after]
        | name[start] & sequence.joined[start] & name[start - 1],
        "before": np.where(sequence.joined[start], sequence.word[start - 1], 0),
        "after": np.where(sequence.joined[after], sequence.word[after], 0),
    }
    return pl.DataFrame(columns)


def keys_at(start: np.ndarray, length: int, sequence: Sequence) -> pl.Series:
    pieces = [
        sequence.traits["squashed"].gather(sequence.word[start + i]) for i in range(length - 1)
    ]
    last = sequence.traits["last"].gather(sequence.word[start + length - 1])
    return pl.select(key=pl.concat_str(*map(pl.lit, pieces), pl.lit(last))).to_series()


def find_terms(sequence: Sequence, names: pl.Series, taken: pl.DataFrame) -> pl.DataFrame:
    """`start`, `length` and `key` (keys.py) of each mention.

    `names` are phrases in lower case that count wherever they occur. A mention may hold one of the
    `taken` stretches, from `start` to `end`, but can neither be one nor cut one.
    """
    starts = {length: sequence.starts(length) for length in range(1, LONGEST + 1)}
    for length, named in name_starts(names, sequence):
        starts[length][named] = True
    first, after = taken["start"].to_numpy(), taken["end"].to_numpy()
    size = sequence.size + LONGEST + 1
    is_inside = (
        np.cumsum(np.bincount(first + 1, minlength=size) - np.bincount(after, minlength=size)) > 0
    )
    parts = []
    for length, begins in starts.items():
        begins[first[after - first == length]] = False
        start = np.flatnonzero(begins)
        start = start[~(is_inside[start] | is_inside[start + length])]
        found = {"start": start, "length": np.full(len(start), length)}
        parts.append(pl.DataFrame(found).with_columns(keys_at(start, length, sequence)))
    return pl.concat(parts)


def written(mentions: pl.DataFrame, tokens: Tokens) -> pl.Series:
    """Each mention's text."""
    word, last = tokens.table["word"], len(tokens.table) - 1
    parts = [
        pl.when(pl.col("length") > i).then(
            tokens.words.gather(word.gather((mentions["start"] + i).clip(upper_bound=last)))
        )
        for i in range(LONGEST)
    ]
    text = pl.concat_str(parts, separator=" ", ignore_nulls=True)
    return mentions.select(
        text.str.replace_all(" 's", "'s", literal=True).alias("text")
    ).to_series()
