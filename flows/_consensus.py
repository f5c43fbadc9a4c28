"""The steps that load the crowd's labels and bring their consensus up to date."""

from prefect.utilities.annotations import quote

from ..tasks.crowd.consensus import Consensus
from ..tasks.crowd.records import Aggregation, Crowd
from ..tasks.crowdsourcing import find_consensus
from ..tasks.errors import UserError
from ..tasks.warehouse.crowd import load_consensus, load_crowd
from ._run import Run
from ._showing import stage


def required_crowd(run: Run) -> Crowd:
    crowd = load_crowd(run.workspace)
    if not (crowd.answers or crowd.gold):
        raise UserError("There are no crowd labels yet. Run `fieldmarks crowd import FILE` first.")
    return crowd


def update_consensus(run: Run, crowd: Crowd, aggregation: Aggregation, until: float) -> Consensus:
    progress = stage(run, 5, until, "Finding the consensus")
    # Quoted, or Prefect would search every token for futures.
    consensus, workers, entities = find_consensus(
        run.workspace, quote(crowd), aggregation, progress
    )  # type: ignore[call-overload]
    run.settings["consensus"] = aggregation._asdict()
    run.counts |= {
        "items": len(crowd.tokens),
        "items without a usable answer": int((consensus.weights == 0).sum()),
        "answers": len(crowd.answers),
        "workers": len(workers),
        "workers flagged as spam": sum(worker.is_spam for worker in workers),
        "consensus entities": entities,
    }
    return consensus


def current_consensus(run: Run, crowd: Crowd) -> Consensus:
    """The stored consensus, made again in the same way if the labels have changed."""
    consensus, aggregation = load_consensus(run.workspace, crowd)
    run.settings["consensus"] = aggregation._asdict()
    return consensus or update_consensus(run, crowd, aggregation, until=40)
