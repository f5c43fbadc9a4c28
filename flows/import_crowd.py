"""Workers' labels in."""

from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.crowd.reading import Options
from ..tasks.crowdsourcing import import_label_files
from ..tasks.ner.files import describe
from ._run import Run, WorkspaceFolder, workspace_run

PROBLEMS_SHOWN = 10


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
        run.inputs += map(describe, files)
        run.settings |= options._asdict()
        run.counts |= {
            k: n for k, n in counts.items() if n or k in ("items added", "answers added")
        }
        problems = [f"{x.source}, {where}: {what}." for x in read for where, what in x.problems]
        run.notes += problems[:PROBLEMS_SHOWN]
        if len(problems) > PROBLEMS_SHOWN:
            run.notes.append(f"The table crowd_problems lists all {len(problems):,}.")
        if counts["answers replaced"]:
            run.notes.append(
                "Some workers' earlier answers were replaced. If two people share a name, "
                "import each one's file again with --worker NAME."
            )
    return run
