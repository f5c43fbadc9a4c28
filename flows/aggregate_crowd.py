"""Workers' scores and their consensus."""

from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.core.errors import UserError
from ..tasks.crowd.queries import consensus_totals
from ..tasks.crowd.records import Aggregation, Method, Scoring
from ..tasks.spans.conll import format_conll
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.consensus import current_consensus, required_crowd
from .steps.training import Encoder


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
        consensus = current_consensus(run, required_crowd(run), aggregation, until=90)
        run.counts |= consensus_totals(run.workspace)
        run.notes.append(f"Labels: {', '.join(consensus.tags.labels) or 'none'}")
        run.notes.append("`fieldmarks crowd workers` lists the workers' scores.")
        if out:
            with run.writing(out) as draft:
                draft.write_text(format_conll(consensus.sentences()), encoding="utf-8")
            run.notes.append(f"Wrote {out}")
    return run
