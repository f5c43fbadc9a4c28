"""The task that puts files' tweets in the warehouse."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..workspace import Workspace
from .importing import ImportReport, Say, add_files
from .options import ImportOptions


@task(cache_policy=NO_CACHE)
def import_files(
    workspace: Workspace, files: list[Path], options: ImportOptions, say: Say = print
) -> ImportReport:
    """Add the files' tweets, all or none, and account for every record."""
    return add_files(workspace, files, options, say)
