"""The default worker score: span F1 against trusted, independent co-workers and gold items.

First a fixed point on the graph finds who can be trusted. Then each worker is compared, item by
item, with the spans that the trusted marked. The score is a mean, so many co-workers earn
nothing; it counts spans, so marking nothing earns nothing; and it is on F1's own scale, so groups
that never meet can be compared.
"""

from typing import NamedTuple

import networkx as nx
import numpy as np

from ..ner.spans import Floats
from .graph import Marks, WorkerGraph
from .records import Scoring
from .worker_agree import span_similarity, worker_agree

ROUNDS = 30
TRUST_POWER = 5
GOLD_WEIGHT = 4.0  # a gold item counts as this many perfectly trusted co-workers
PRIOR = 0.5  # what a worker scores before there is any evidence
COPY_F1 = (0.8, 0.95)  # from where two workers start to look like copies, to where they are
NEARLY_BEST, HOPELESS = 0.85, 0.12  # of the better workers' score
# From what share of an item's trust a span starts to count as real, to where it fully does. It is
# less than half because people miss far more entities than they invent.
REAL_SHARE = (0.12, 0.5)
DOUBT = 0.1  # trust that sides against every span, so that untrusted workers prove nothing
USUAL_VARIETY = 0.25  # honest workers give other than their commonest answer at least this often
SPAM_SHARE, SPAM_EVIDENCE = 0.3, 8  # of the better workers' score; spans compared


class WorkerScore(NamedTuple):
    worker: str
    agreement: float
    weight: float  # of this worker's vote, 0 to 1
    voice: float  # 1; or 1/n for each of n copies; or 0 for a spammer with nothing to tell
    items: int
    spans: int
    gold_items: int
    gold_accuracy: float | None  # share of gold items answered exactly
    gold_f1: float | None
    is_spam: bool


class Comparisons:
    """The graph's edges, once in each direction, as arrays."""

    def __init__(self, graph: nx.Graph) -> None:
        number = {worker: i for i, worker in enumerate(graph)}
        rows = [
            (number[a], number[b], x.matched, x.marked) for a, b, x in graph.edges(data="overlap")
        ]
        edges = np.array(rows, dtype=np.int64).reshape(-1, 4)
        both_ways = np.vstack([edges, edges[:, [1, 0, 2, 3]]])
        self.worker, self.peer, self.matched, self.marked = both_ways.T
        gold = [(x.matched, x.marked) for _, x in graph.nodes(data="gold")]
        self.gold_matched, self.gold_marked = np.array(gold).T
        self.size = len(graph)

    def total(self, values: np.ndarray) -> Floats:
        return np.bincount(self.worker, values, self.size).astype(np.float64)

    def mean_f1(self, weights: Floats) -> Floats:
        """Each worker's F1, pooled over co-workers weighted edge by edge."""
        return self.with_gold(
            self.total(weights * self.matched), self.total(weights * self.marked), 0.01
        )

    def with_gold(self, matched: Floats, marked: Floats, prior_spans: float) -> Floats:
        matched = matched + GOLD_WEIGHT * self.gold_matched + PRIOR * prior_spans
        return matched / (marked + GOLD_WEIGHT * self.gold_marked + prior_spans)


def credibility(graph: nx.Graph, edges: Comparisons) -> Floats:
    """What can be said of workers without asking their co-workers, from 0 to 1.

    It falls with giving one answer whatever the text ("no entities" included), with marking
    words at random, and with failing gold.
    """
    habits = [counts for _, counts in graph.nodes(data="habits")]
    variety = np.array([1 - (max(counts.values()) - 1) / counts.total() for counts in habits])
    # Where entities are rare, everyone says "none" nearly all the time.
    usual = min(USUAL_VARIETY, 0.7 * np.quantile(variety, 0.75))
    gold = (edges.gold_matched + 2) / (edges.gold_marked + 2)
    consistency = [(x.repeats, x.chances) for _, x in graph.nodes(data="consistency")]
    repeats, chances = np.array(consistency).T
    # Judged against the steadiest worker, since some labels depend on context more than on words.
    best = (repeats / (chances + 10)).max() + 0.01
    steady = (repeats + 5 * best) / (chances + 5) / best
    return np.minimum([variety / usual, 2 * gold, 2 * steady], 1).prod(0)


def independence(edges: Comparisons) -> Floats:
    """Workers who give the same answers share one voice."""
    likeness = np.interp(edges.matched / (edges.marked + 2), COPY_F1, (0, 1))
    volume = np.zeros(edges.size)
    np.maximum.at(volume, edges.worker, edges.marked)
    # Agreeing on a few of one's many items is no sign of copying.
    return 1 / (1 + edges.total(likeness * edges.marked / np.maximum(volume, 1)[edges.worker]))


def trust(edges: Comparisons, voice: Floats, credible: Floats) -> Floats:
    """How far each worker can vouch for others: a fixed point of agreeing with the trusted.

    The more alike two workers are, the less they can vouch for each other. Independent people
    differ a little, so a ring of copies has to earn its trust from outsiders, and can't.
    """
    distinct = 1.02 - edges.matched / np.maximum(edges.marked, 1)
    trusted = credible**TRUST_POWER
    for _ in range(ROUNDS):
        standing = edges.mean_f1((trusted * voice)[edges.peer] * distinct)
        trusted = (trusted + (standing * credible) ** TRUST_POWER) / 2
    return trusted


def against_the_trusted(marks: Marks, say: Floats) -> tuple[Floats, Floats]:
    """Each worker's matched and marked spans, against what each item probably holds."""
    worker, item = np.array(marks.answer_worker), np.array(marks.answer_item)
    answer, span = np.array(marks.mark_answer), np.array(marks.mark_span)
    span_item = np.zeros(len(marks.spans), int)
    span_item[span] = item[answer]
    present = np.bincount(item, say[worker])
    share = np.bincount(span, say[worker[answer]]) / (present[span_item] + DOUBT)
    real = np.interp(share, REAL_SHARE, (0, 1))
    matched = 2 * np.bincount(answer, real[span], len(item))
    expected = np.bincount(span_item, real, len(present))[item]
    marked = np.bincount(answer, minlength=len(item)) + expected
    # An answer that no trusted co-worker checked says nothing about its author.
    checked = np.clip((present[item] - say[worker]) / DOUBT, 0, 1)
    totals = [np.bincount(worker, checked * x, len(say)).astype(float) for x in (matched, marked)]
    return totals[0], totals[1]


def score_workers(workers: WorkerGraph, scoring: Scoring = "trust") -> dict[str, WorkerScore]:
    """Every worker's standing. The spam flag always rests on the default score."""
    graph = workers.graph
    if not graph:
        return {}
    edges = Comparisons(graph)
    voice, credible = independence(edges), credibility(graph, edges)
    trusted = trust(edges, voice, credible)
    standing = edges.mean_f1((trusted * voice)[edges.peer]) * credible
    # The best workers are alike because they are right, and any few may be by chance.
    voice[(standing >= NEARLY_BEST * np.quantile(standing, 0.9)) | (voice > 0.3)] = 1
    scores = edges.with_gold(
        *against_the_trusted(workers.marks, standing**2 * voice), prior_spans=2
    )
    scores *= np.minimum(2 * credible, 1)
    evidence = edges.total(edges.marked * credible[edges.peer]) + edges.gold_marked
    better = np.quantile(scores, 0.9)
    spam = (scores < SPAM_SHARE * better) & (evidence >= SPAM_EVIDENCE)
    voice[spam & (scores < HOPELESS * better)] = 0
    weights = scores
    if scoring != "trust":
        by_worker = worker_agree(graph, by_token=scoring == "worker-agree-tokens")
        scores, voice = np.array(list(by_worker.values())), np.ones(len(graph))
        weights = scores / scores.max()
    columns = zip(
        graph, scores.tolist(), weights.tolist(), voice.tolist(), spam.tolist(), strict=True
    )
    return {row[0]: _describe(graph, *row) for row in columns}


def _describe(
    graph: nx.Graph, worker: str, score: float, weight: float, voice: float, spam: bool
) -> WorkerScore:
    gold, habits = graph.nodes[worker]["gold"], graph.nodes[worker]["habits"]
    spans = sum(len(answer) * count for answer, count in habits.items())
    accuracy = gold.identical / gold.items if gold.items else None
    gold_f1 = span_similarity(gold) if gold.marked else None
    return WorkerScore(
        worker, score, weight, voice, habits.total(), spans, gold.items, accuracy, gold_f1, spam
    )
