"""The steps that load the crowd's labels and bring their consensus up to date."""

from prefect.utilities.annotations import quote

from ...tasks.core.errors import UserError
from ...tasks.crowd import queries
from ...tasks.crowd.consensus import Consensus
from ...tasks.crowd.records import Aggregation, Crowd
from ...tasks.crowd.tasks import find_consensus
from ..runtime.record import Run
from .showing import stage


def required_crowd(run: Run) -> Crowd:
    crowd = queries.load_crowd(run.workspace)
    if not (crowd.answers or crowd.gold):
        raise UserError("There are no crowd labels yet. Run `fieldmarks crowd import FILE` first.")
    return crowd


def current_consensus(
    run: Run, crowd: Crowd, how: Aggregation | None = None, until: float = 40
) -> Consensus:
    """The stored consensus or, if anything has changed, a new one: by default, made as before."""
    how = how or queries.last_aggregation(run.workspace)[1]
    run.settings["consensus"] = how._asdict()
    if stored := queries.load_consensus(run.workspace, crowd, how):
        return stored
    progress = stage(run, 5, until, "Finding the consensus")
    # Quoted, or Prefect would search every token for futures.
    consensus: Consensus = find_consensus(run.workspace, quote(crowd), how, progress)  # type: ignore[call-overload]
    run.counts |= queries.consensus_totals(run.workspace)
    return consensus


def follow_labels(run: Run) -> None:
    """Once there has been a consensus, no run leaves one that the labels have outgrown."""
    crowd = queries.load_crowd(run.workspace)
    if crowd.fingerprint() == queries.last_aggregation(run.workspace)[0]:
        queries.confirm_consensus(run.workspace)
    elif not (crowd.answers or crowd.gold):
        queries.clear_consensus(run.workspace)
    else:
        try:
            current_consensus(run, crowd, until=95)
        except UserError as error:
            queries.clear_consensus(run.workspace)
            run.notes.append(f"The consensus and the workers' scores are now empty: {error}")
