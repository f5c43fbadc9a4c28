"""When a worker is clearly spamming.

The batch flow's spam flag also takes in poor but honest workers, which suits weighting their
votes. Stopping someone's work takes more: almost nothing in common with trustworthy answers.
The numbers were tuned with `benchmarks/spam.py --tuning`.
"""

from collections.abc import Mapping

import networkx as nx

from ..crowd.agreement import WorkerScore

# Items answered, and the agreement that is too low by then. A short run of bad luck looks worse.
CEILINGS = {20: 0.05, 25: 0.12}
WITNESSED = 8  # spans compared with trustworthy answers; one on a gold item counts double
# A co-worker's answers are trustworthy from this agreement, and this many spans matched.
WITNESS_AGREEMENT, WITNESS_MATCHES = 0.35, 10


def can_witness(score: WorkerScore, graph: nx.Graph) -> bool:
    """A newcomer's score is only a prior, and they may be the one who is spamming."""
    with_others = (overlap for _, _, overlap in graph.edges(score.worker, data="overlap"))
    matches = sum(x.matched for x in (graph.nodes[score.worker]["gold"], *with_others))
    return score.agreement >= WITNESS_AGREEMENT and matches >= WITNESS_MATCHES


def spam_reason(worker: str, scores: Mapping[str, WorkerScore], graph: nx.Graph) -> str | None:
    """Why the worker should be paused, for the owner to read, or None."""
    score = scores[worker]
    if not any(score.items >= items and score.agreement < x for items, x in CEILINGS.items()):
        return None
    witnessed = 2 * graph.nodes[worker]["gold"].marked + sum(
        overlap.marked
        for _, other, overlap in graph.edges(worker, data="overlap")
        if can_witness(scores[other], graph)
    )
    if witnessed < WITNESSED:
        return None
    habit = "" if score.spans else ", marking nothing"
    return f"Agreement {score.agreement:.2f} after {score.items} tweets{habit}"
