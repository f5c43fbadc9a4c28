"""Files of tweets in, without tagging."""

from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.importing import NO_OPTIONS, FileOptions, add_files


@flow
def import_tweets(
    files: Annotated[list[Path], Field(description="Files, folders or zips.", min_length=1)],
    options: FileOptions = NO_OPTIONS,
    workspace: WorkspaceFolder = None,
) -> Run:
    """Add the tweets in files to the workspace, without tagging them."""
    with workspace_run(workspace) as run:
        run.progress(5, "Importing")
        add_files(run, files, options)
    return run
