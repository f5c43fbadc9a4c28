"""A shard is a folder. DuckDB writes some users' tweets there, and a task adds its results."""

import math
import uuid
from pathlib import Path

import polars as pl

TWEETS, ANALYSED, ENTITIES = "data_*.parquet", "analysed.parquet", "entities.parquet"


def shard_count(tweets: int, size: int, processes: int) -> int:
    """Whole rounds keep every process busy, unless starting them would cost more than it saves."""
    return 1 if tweets <= size else math.ceil(tweets / size / processes) * processes


def read_tweets(shard: Path) -> pl.DataFrame:
    return pl.read_parquet(sorted(shard.glob(TWEETS)), glob=False)


def write_whole(table: pl.DataFrame, path: Path) -> None:
    """A kill leaves either no file at `path` or a complete one."""
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    table.write_parquet(draft, compression="lz4", statistics=False)
    draft.replace(path)
