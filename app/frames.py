"""Taking a pandas or Polars frame, and giving back the same kind."""

import os
import sys
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from ..tasks.core.errors import UserError


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return bool(pandas and isinstance(value, pandas.DataFrame | pandas.Series | pandas.Index))


def is_frame(value: object) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame) or (
        is_pandas(value) and hasattr(value, "columns")
    )


def like(given: object, result: pl.DataFrame) -> Any:
    if is_pandas(given):
        return result.to_pandas()
    return result.lazy() if isinstance(given, pl.LazyFrame) else result


def from_pandas(column: Any) -> pl.Series:
    try:
        return pl.Series(pa.array(column, from_pandas=True))
    except pa.ArrowException, OverflowError:  # Values of several types.
        return pl.Series(pa.array(column.astype("string"), from_pandas=True))


def write_frame(frame: Any, path: Path) -> None:
    """As Parquet, for `import` to read. A named pandas index counts as a column."""
    if is_pandas(frame):
        named = [name for name in frame.index.names if name is not None and name not in frame]
        columns = [(str(name), x) for name, x in frame.reset_index(named).items()]
        if len(dict(columns)) < len(columns):
            raise UserError("Two of the frame's columns have the same name. Rename or drop one.")
        frame = pl.DataFrame({name: from_pandas(column) for name, column in columns})
    frame.lazy().select(pl.exclude(pl.Object)).sink_parquet(path, compression="lz4")


def as_files(tweets: Any, draft: Path) -> list[Path]:
    """The paths given, or `draft` with the frame written to it."""
    if is_frame(tweets):
        write_frame(tweets, draft)
        return [draft]
    paths = tweets if isinstance(tweets, list | tuple) else [tweets]
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise UserError("Give a pandas or Polars frame of tweets, or the path of a file.")
    return [Path(path).expanduser() for path in paths]


def as_texts(texts: Any) -> pl.Series:
    """A missing value counts as an empty text."""
    if is_frame(texts):
        raise UserError('Give one column of texts, such as frame["text"], and not a whole frame.')
    if isinstance(texts, str):
        texts = [texts]
    column = from_pandas(texts) if is_pandas(texts) else pl.Series(list(texts), strict=False)
    return column.cast(pl.String).fill_null("").alias("text")
