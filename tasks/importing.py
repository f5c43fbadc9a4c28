"""The tasks that put files' tweets in the warehouse, and take imports back."""

from pathlib import Path

import polars as pl
from prefect import task
from prefect.cache_policies import NO_CACHE

from .sources.options import ImportOptions
from .warehouse.tweets_from_files import ImportReport, Say, add_files
from .warehouse.unimport import unimport
from .workspace import Workspace


@task(cache_policy=NO_CACHE)
def import_files(
    workspace: Workspace, files: list[Path], options: ImportOptions, say: Say = print
) -> ImportReport:
    """Add the files' tweets, all or none, and account for every record."""
    return add_files(workspace, files, options, say)


@task(cache_policy=NO_CACHE)
def take_back(workspace: Workspace, files: list[Path]) -> tuple[pl.DataFrame, dict[str, int]]:
    """Undo every import of these files. Gives those imports, and how much went with them."""
    return unimport(workspace, files)
