"""The task that puts files' tweets in the warehouse."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from .sources.options import ImportOptions
from .warehouse.tweets_from_files import ImportReport, Say, add_files
from .workspace import Workspace


@task(cache_policy=NO_CACHE)
def import_files(
    workspace: Workspace, files: list[Path], options: ImportOptions, say: Say = print
) -> ImportReport:
    """Add the files' tweets, all or none, and account for every record."""
    return add_files(workspace, files, options, say)
