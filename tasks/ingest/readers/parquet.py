"""Parquet files, flat or nested."""

from collections.abc import Iterator

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ..options import ImportOptions
from . import limits
from .batch import Batch
from .members import Member, seekable
from .tables import header_of


def read_parquet(member: Member, options: ImportOptions) -> Iterator[Batch]:
    """A row's `line` is its number, from 1."""
    with seekable(member) as stream, pq.ParquetFile(stream, buffer_size=limits.MB) as file:
        first = next(file.iter_batches(limits.SAMPLE_ROWS), None)
        sample = _flat(pa.Table.from_batches([first] if first else [], file.schema_arrow))
        texts = pl.DataFrame(sample).select(pl.col(pl.String, pl.Categorical).cast(pl.String))
        rows = [[row.get(name, "") for name in sample.column_names] for row in texts.to_dicts()]
        header = header_of(sample.column_names, rows, options)
        used, done = list(header.used().values()), 0
        row_bytes = 1 + sample.select(used).nbytes // max(len(sample), 1)
        size = max(1, min(limits.BATCH_ROWS, 2 * limits.BLOCK_BYTES // row_bytes))
        for part in file.iter_batches(size, columns=used):
            table = pl.DataFrame(_flat(pa.Table.from_batches([part])).select(used))
            table = table.select(_as_text(name, dtype) for name, dtype in table.schema.items())
            yield header.batch(table, pl.int_range(done + 1, done + len(table) + 1, eager=True))
            done += len(table)


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _as_text(name: str, dtype: pl.DataType) -> pl.Expr:
    column = pl.col(name)
    if isinstance(dtype, pl.Datetime):
        return column
    if dtype.is_nested():
        return pl.when(column.is_not_null()).then(pl.struct(column).struct.json_encode())
    return column.cast(pl.String)
