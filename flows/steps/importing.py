"""Importing files: the step that several flows share."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from ...tasks.ingest.options import ImportOptions
from ...tasks.ingest.tasks import import_files
from ..runtime.record import Run, as_flow, say

FileOptions = Annotated[
    ImportOptions, Field(description="How to read the files, where they don't say.")
]
NO_OPTIONS = ImportOptions()


def add_files(run: Run, files: list[Path], options: ImportOptions = NO_OPTIONS) -> None:
    imported = import_files(run.workspace, files, options, as_flow(say))
    run.inputs += imported.inputs
    # Without the author: a user who is forgotten later must not linger in `runs`.
    run.settings |= options.model_dump(exclude={"author"})
    run.counts |= {name: run.counts.get(name, 0) + n for name, n in imported.counts.items()}
    run.notes += imported.notes
