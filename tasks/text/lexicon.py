"""What is known of words and phrases before any corpus is read (docs/models.md)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from .lists import DATA

# Vectors are stored as whole numbers of this many steps per unit.
VECTOR_STEPS = 127


@dataclass(frozen=True)
class Lexicon:
    """`table` has a row per key, and `vectors` the same rows and then one of zeros.

    topic: the chance that the term, alone, names an interest.
    accounts, rate: the share of background accounts, and of their tweets, that use it.
    burst: residual IDF, which is high where a few accounts use it a lot.
    zipf: its frequency in general English.
    """

    table: pl.DataFrame
    vectors: np.ndarray
    names: pl.Series


@cache
def load_lexicon() -> Lexicon:
    stored = pl.read_parquet(DATA / "lexicon.parquet")
    vectors = stored["vector"].to_numpy().astype(np.float32) / VECTOR_STEPS
    return Lexicon(
        stored.select(
            "key", pl.col("topic") / 100, "accounts", "rate", "burst", "zipf"
        ).with_row_index(),
        np.vstack([vectors, np.zeros_like(vectors[:1])]),
        stored["name"].drop_nulls(),
    )
