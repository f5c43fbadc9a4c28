"""Finding aliases in tweets. Runs of words are compared by a hash, so no text is joined."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..text.coded import Coded, split_at_gaps
from ..text.marks import LEADING
from .aliases import SKIPPED, bare_vocabulary

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# A full stop after these ends no name.
ABBREVIATIONS = ["st", "dr", "mr", "mrs", "ms", "mt", "jr", "vs"]


@dataclass(frozen=True)
class Texts:
    """Cleaned tweets. `joined` says which words follow the one before, with no gap between."""

    words: Coded
    joined: np.ndarray
    marks: pl.Series

    @classmethod
    def of(cls, cleaned: pl.DataFrame) -> Texts:
        return cls(*split_at_gaps(cleaned["words"]), cleaned["marks"])


@dataclass(frozen=True)
class Index:
    """`forms` has the hash of each form's `run` of words. `beginnings` hashes their starts."""

    forms: pl.DataFrame
    beginnings: pl.Series


def index_of(forms: pl.DataFrame) -> Index:
    words = Coded.split(forms["form"])
    hashes, runs, beginnings = (
        words.spread(words.vocabulary.hash()),
        np.zeros(len(forms), np.uint64),
        [],
    )
    for place in range(words.lengths.max(initial=1)):
        longer = words.lengths > place
        beginnings.append(runs[longer])
        runs[longer] = runs[longer] * MULTIPLIER + hashes[words.offsets[:-1][longer] + place]
    return Index(forms.with_columns(run=runs), pl.Series(np.concatenate(beginnings)).unique())


def find_forms(words: Coded, joined: np.ndarray, index: Index) -> pl.DataFrame:
    """The index's row for each run that spells a form, with its `start` and `end` in words."""
    plain = bare_vocabulary(words)
    is_skipped = words.spread(words.vocabulary.str.to_lowercase().is_in(SKIPPED))
    is_skipped |= words.spread(words.vocabulary == ".") & np.roll(
        words.spread(plain.is_in(ABBREVIATIONS)), 1
    )
    places = np.flatnonzero(~is_skipped)
    ids, stretch = words.ids[places], np.append(np.cumsum(~joined)[places], -1)
    hashes = plain.hash()
    wanted = pl.concat([index.forms["run"], index.beginnings]).implode()
    first = np.flatnonzero(hashes.is_in(wanted).to_numpy()[ids])
    last, runs = first, hashes.to_numpy()[ids[first]]
    found: list[pl.DataFrame] = []
    while not found or len(first):
        spans = {"start": places[first], "end": places[last] + 1, "run": runs}
        found.append(pl.DataFrame(spans).join(index.forms, on="run"))
        goes_on = pl.Series(runs).is_in(index.beginnings.implode()).to_numpy()
        goes_on = goes_on & (stretch[last + 1] == stretch[last])
        first, last = first[goes_on], last[goes_on] + 1
        runs = runs[goes_on] * MULTIPLIER + hashes.to_numpy()[ids[last]]
    return pl.concat(found).drop("run")


def longest(found: pl.DataFrame) -> pl.DataFrame:
    """Without the runs that lie inside a longer name: `York` in `New York Times`."""
    covers = pl.col("is_plain") & ~pl.col("is_cue")
    spans = found.group_by("start", "end").agg(covers=covers.any())
    spans = spans.sort("start", "end", descending=[False, True])
    inner = spans.filter(pl.col("end") <= (pl.col("end") * pl.col("covers")).cum_max().shift(1))
    return found.join(inner, on=["start", "end"], how="anti")


def in_words(texts: Texts, index: Index) -> pl.DataFrame:
    """tweet, start, end, form, concept, is_cue, is_ambiguous and is_plain, for each alias.

    An alias `is_plain` unless it lacks a capital that it needs.
    """
    found = find_forms(texts.words, texts.joined, index)
    start, end = found["start"].to_numpy(), found["end"].to_numpy()
    capital = texts.words.spread(texts.words.vocabulary.str.contains(r"^#|\p{Lu}"))
    is_plain = ~found["needs_capital"] | pl.Series(capital[start] & capital[end - 1])
    found = found.with_columns(tweet=texts.words.rows()[start], is_plain=is_plain)
    is_sure = pl.col("is_plain") & ~pl.col("is_ambiguous")
    may_count = pl.col("is_plain") | ~pl.col("is_everyday")
    kept = found.filter(is_sure | ~pl.col("is_cue") & may_count)
    return longest(kept.drop("needs_capital", "is_everyday"))


def in_marks(marks: pl.Series, forms: pl.DataFrame) -> pl.DataFrame:
    """The same for handles, domains and emoji, which have no place among the words."""
    coded = Coded.split(marks.fill_null("").str.strip_prefix(LEADING))
    known = coded.vocabulary.to_frame("form").with_row_index("id").join(forms, on="form")
    uses = pl.DataFrame({"tweet": coded.rows(), "id": coded.ids.astype(np.uint32)})
    return uses.join(known, on="id").drop("id").unique().with_columns(is_plain=True, is_proper=True)
