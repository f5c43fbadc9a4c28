"""What each user tweets about, as vectors that can be compared."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from ..screening.keys import tag_key, tag_keys
from ..screening.screen import Screen
from ..text.lexicon import load_lexicon

# A word needs this chance of naming an interest to be a topic.
LEAST_TOPIC = 0.3
# Vectors hold whole numbers, whose float32 products are exact: the number of threads, and the
# order in which they add, cannot change a result.
STEPS = 1000
# The corpus's mean is taken as if this many neutral users had joined, or a few would all differ.
NEUTRAL_USERS = 50


@dataclass(frozen=True)
class Profiles:
    """Row i of both is user i, and is STEPS long: their topics' weights, and their meaning."""

    words: sparse.csr_array
    meanings: np.ndarray


def topical_words(spellings: pl.Series, screen: Screen) -> pl.DataFrame:
    """spelling, key, topic and chance, of the spellings that may be shown and look like topics."""
    merged = dict(zip(tag_keys(list(screen.merged)), screen.merged.values(), strict=True))
    known = load_lexicon().table.filter(pl.col("topic") >= LEAST_TOPIC)
    words = (
        spellings.to_frame("spelling")
        .with_columns(key=tag_key(pl.col("spelling")))
        .join(known.select("key", chance="topic"), on="key")
        .with_columns(
            topic=pl.col("key").replace_strict(merged, default="spelling") if merged else "spelling"
        )
    )
    shown = words.filter(screen.showable(words["spelling"]), screen.showable(words["topic"]))
    return shown.with_columns(key=tag_key(pl.col("topic")))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return vectors


def build_profiles(topics: pl.DataFrame) -> Profiles:
    """`topics` has number (the user's, from 0), key and weight, in any order."""
    lexicon = load_lexicon()
    keys = topics.select(pl.col("key").unique().sort()).with_row_index("column")
    cells = topics.join(keys, on="key")
    places = cells["number"].to_numpy(), cells["column"].to_numpy()
    words = sparse.csr_array((np.rint(cells["weight"].to_numpy() * STEPS), places), dtype="f4")
    rows = keys.join(lexicon.table, on="key", how="left", maintain_order="left")["index"]
    meanings = unit_rows(words @ lexicon.vectors[rows.fill_null(len(lexicon.table)).to_numpy()])
    # Without what everyone has in common. A user with only unknown topics has no meaning.
    centre = meanings.sum(axis=0, dtype="f8") / (len(meanings) + NEUTRAL_USERS)
    np.subtract(meanings, centre.astype("f4"), out=meanings, where=meanings.any(1, keepdims=True))
    return Profiles(words, np.rint(unit_rows(meanings) * STEPS))
