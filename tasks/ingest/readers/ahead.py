"""Overlapping the steps of an import. Polars and DuckDB release the interpreter's lock."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from .batch import Batches


def ahead(batches: Batches) -> Batches:
    """The batches, each made in a thread while the caller works on the one before it."""
    with closing(batches), ThreadPoolExecutor(1) as maker:
        coming = maker.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = maker.submit(next, batches, None)
            yield batch
