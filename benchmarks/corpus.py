"""Synthetic corpora of any size, for timing only.

Each user is given one real account. Their tweets join the start of one of its tweets to the end of
another, and a quarter end in a made-up word: texts seldom repeat, and the vocabulary keeps growing.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from fieldmarks.tasks.text.coded import Coded

PAPER_USERS, PAPER_TWEETS = 11_376, 190
FEWEST_REAL_TWEETS = 150
PART = 200_000
START = datetime(2022, 1, 1, tzinfo=UTC)


def splices(real: Coded, heads: np.ndarray, tails: np.ndarray, cuts: np.ndarray) -> pl.Series:
    """The first `cuts` share of each head's words, then the rest of each tail's."""
    kept, skipped = (np.rint(cuts * real.lengths[rows]).astype(int) for rows in (heads, tails))
    starts = np.column_stack([real.offsets[heads], real.offsets[tails] + skipped]).ravel()
    lengths = np.column_stack([kept, real.lengths[tails] - skipped]).ravel()
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return Coded(real.vocabulary, real.ids[places], offsets[::2].copy()).join()


def made_up_words(count: int, rng: np.random.Generator) -> pl.Series:
    """Each is empty, or a space and five to eleven letters."""
    letters = rng.integers(ord("a"), ord("z") + 1, (count, 12), np.uint8)
    letters[:, 0] = ord(" ")
    lengths = rng.integers(6, 13, count) * (rng.random(count) < 0.25)
    return pl.Series(letters.view("S12").ravel()).cast(pl.String).str.head(pl.Series(lengths))


def parts(data: Path, users: int, each: int, seed: int) -> Iterator[pl.DataFrame]:
    posts = pl.read_parquet(data / "timelines/posts.parquet")
    posts = posts.filter(pl.len().over("author") >= FEWEST_REAL_TWEETS).sort("author", "text")
    real = Coded.from_lists(posts["text"].str.extract_all(r"\S+"))
    sizes = posts["author"].rle().struct.field("len").to_numpy().astype(int)
    rng = np.random.default_rng(seed)
    accounts = rng.integers(len(sizes), size=users)
    for first in range(0, users * each, PART):
        numbers = np.arange(first, min(first + PART, users * each))
        account = accounts[numbers // each]
        heads, tails = (np.cumsum(sizes)[account] - 1 - rng.integers(sizes[account]) for _ in "ht")
        texts = splices(real, heads, tails, rng.uniform(0.2, 0.8, len(numbers)))
        number = pl.lit(pl.Series(numbers))
        yield pl.select(
            post_id=(number + 10**18).cast(pl.String),
            author=pl.format("user{}", number // each),
            created_at=pl.lit(START) + pl.duration(days=number % each % PAPER_TWEETS),
            text=texts + made_up_words(len(numbers), rng),
        )


def write_corpus(data: Path, path: Path, users: int, each: int, seed: int) -> Path:
    """`users` users with `each` tweets, in Parquet."""
    tables = (part.to_arrow() for part in parts(data, users, each, seed))
    first = next(tables)
    with pq.ParquetWriter(path, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
    return path
