"""Workers' scores and their consensus."""

from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.crowd.records import Aggregation, Method, Scoring
from ..tasks.errors import UserError
from ..tasks.ner.conll import format_conll
from ..tasks.ner.files import write_text
from ._consensus import required_crowd, update_consensus
from ._run import Run, WorkspaceFolder, workspace_run
from ._training import Encoder


@flow
def aggregate_crowd(
    method: Annotated[
        Method, Field(description="`full` is the most accurate; the others leave parts of it out.")
    ] = "full",
    scoring: Annotated[Scoring, Field(description="How workers are scored.")] = "trust",
    encoder: Encoder = "",
    out: Annotated[
        Path | None, Field(description="A CoNLL file to write the consensus to.")
    ] = None,
    workspace: WorkspaceFolder = None,
) -> Run:
    """Score the crowd's workers and find one answer for each item."""
    with workspace_run(workspace) as run:
        if encoder and method != "full":
            raise UserError("Only the method `full` reads the text, so only it can use an encoder.")
        aggregation = Aggregation(method, scoring, encoder)
        consensus = update_consensus(run, required_crowd(run), aggregation, until=90)
        run.notes.append(f"Labels: {', '.join(consensus.tags.labels) or 'none'}")
        run.notes.append("`fieldmarks crowd workers` lists the workers' scores.")
        if out:
            write_text(out, format_conll(consensus.sentences()))
            run.notes.append(f"Wrote {out}")
    return run
