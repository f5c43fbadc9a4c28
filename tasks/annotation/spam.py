"""When a worker is clearly spamming.

The batch flow's spam flag also takes in poor but honest workers, which suits weighting their
votes. Stopping someone's work takes more: almost nothing in common with trustworthy answers.
The numbers were tuned on the parts that `benchmarks/spam.py --tuning` reads.
"""

import json
from collections.abc import Mapping

import networkx as nx

from ..crowd.agreement import WorkerScore
from ..crowd.graph import Overlap
from .store import Store, statement

FEWEST_ITEMS, HOPELESS = 25, 0.1
EVIDENCE = 8  # spans compared with trustworthy answers; one on a gold item counts double
# A co-worker's answers are trustworthy from this agreement, and this many spans matched.
WITNESS_AGREEMENT, WITNESS_MATCHES = 0.35, 10
# A worker is reading the text if they find names this often: per span marked, and per item.
READING_SPANS, READING_ITEMS = 0.25, 0.08


def can_witness(score: WorkerScore, graph: nx.Graph) -> bool:
    """A newcomer's score is only a prior, and they may be the one who is spamming."""
    with_others = (overlap for _, _, overlap in graph.edges(score.worker, data="overlap"))
    matches = sum(x.matched for x in (graph.nodes[score.worker]["gold"], *with_others))
    return score.agreement >= WITNESS_AGREEMENT and matches >= WITNESS_MATCHES


def evidence(overlap: Overlap) -> int:
    """At most a span per item, so that one misread list of names convicts nobody."""
    return min(overlap.marked, overlap.items)


def repeats_a_pattern(score: WorkerScore, graph: nx.Graph) -> bool:
    """Marking the same place in most texts finds some names by luck, as many start with one."""
    habits = graph.nodes[score.worker]["habits"]
    return any(spans and 2 * count > score.items for spans, count in habits.items())


def is_reading(store: Store, score: WorkerScore, witnesses: list[str]) -> bool:
    """Someone who finds the names but mislabels them needs advice, and is no spammer."""
    found = store.row(statement("on_target"), name=score.worker, witnesses=json.dumps(witnesses))[0]
    return bool(found >= max(READING_SPANS * score.spans, READING_ITEMS * score.items))


def spam_reason(
    store: Store, worker: str, scores: Mapping[str, WorkerScore], graph: nx.Graph
) -> str | None:
    """Why the worker should be paused, for the owner to read, or None."""
    score = scores[worker]
    if score.items < FEWEST_ITEMS or score.agreement >= HOPELESS:
        return None
    witnesses = [other for other in graph[worker] if can_witness(scores[other], graph)]
    witnessed = sum(evidence(graph[worker][other]["overlap"]) for other in witnesses)
    if witnessed + 2 * evidence(graph.nodes[worker]["gold"]) < EVIDENCE:
        return None
    if not repeats_a_pattern(score, graph) and is_reading(store, score, witnesses):
        return None
    habit = "" if score.spans else ", marking nothing"
    return f"Agreement {score.agreement:.2f} after {score.items} tweets{habit}"
