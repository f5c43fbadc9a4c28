"""Workers' labels in."""

from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.crowd.reading import Options
from ..tasks.crowd.summary import import_counts, import_notes
from ..tasks.crowd.tasks import import_label_files
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run


@flow
def import_crowd(
    files: Annotated[
        list[Path],
        Field(
            description="CoNLL files, tables, Label Studio exports or Turk results.", min_length=1
        ),
    ],
    gold: Annotated[bool, Field(description="The files hold known answers, not workers'.")] = False,
    worker: Annotated[
        str, Field(description="Who gave the answers, if the files are one worker's.")
    ] = "",
    text_column: Annotated[
        str, Field(description="The column that was labelled, if it is unclear.")
    ] = "",
    workspace: WorkspaceFolder = None,
) -> Run:
    """Add crowd workers' labels to the workspace."""
    with workspace_run(workspace) as run:
        run.progress(5, "Reading labels")
        options = Options(gold, worker, text_column)
        read, counts = import_label_files(run.workspace, files, options)
        run.inputs += [labels.file for labels in read]
        run.settings |= options._asdict()
        run.counts |= import_counts(counts, gold=gold)
        run.notes += import_notes(read, counts, gold=gold)
    return run
