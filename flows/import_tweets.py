"""Files of tweets in, without tagging."""

from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.importing import import_files
from ..tasks.sources.options import ImportOptions
from ._run import Run, WorkspaceFolder, workspace_run


@flow
def import_tweets(
    files: Annotated[list[Path], Field(description="Files, folders or zips.", min_length=1)],
    options: Annotated[
        ImportOptions, Field(description="How to read the files, where they don't say.")
    ] = ImportOptions(),  # noqa: B008
    workspace: WorkspaceFolder = None,
) -> Run:
    """Add the tweets in files to the workspace, without tagging them."""
    with workspace_run(workspace) as run:
        run.progress(5, "Importing")
        imported = import_files(run.workspace, files, options)
        run.inputs += imported.inputs
        run.settings |= options.model_dump(exclude={"author"})
        run.counts |= imported.counts
        run.notes += imported.notes
    return run
