"""The task that puts files' tweets in the warehouse."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from .sources.options import ImportOptions
from .workspace import Workspace


@dataclass
class ImportReport:
    inputs: list[dict[str, Any]] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@task(cache_policy=NO_CACHE)
def import_files(workspace: Workspace, files: list[Path], options: ImportOptions) -> ImportReport:
    """Add the files' tweets, all or none, and account for every record."""
    raise NotImplementedError
