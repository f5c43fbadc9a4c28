"""The default worker score: span F1 against trusted, independent co-workers and gold items.

First a fixed point on the graph finds who can be trusted. Then each worker is compared, item by
item, with the spans that the trusted marked. The score is a mean, so many co-workers earn
nothing; it counts spans, so marking nothing earns nothing; and it is on F1's own scale, so groups
that never meet can be compared.
"""

from typing import NamedTuple

import networkx as nx
import numpy as np

from ..spans.spans import Floats
from .graph import Marks, WorkerGraph
from .records import Scoring
from .worker_agree import span_similarity, worker_agree

ROUNDS = 30
TRUST_POWER = 5
GOLD_WEIGHT = 4.0  # a gold item counts as this many perfectly trusted co-workers
PRIOR = 0.5  # what a worker scores before there is any evidence
COPY_F1 = (0.8, 0.95)  # from where two workers start to look like copies, to where they are
NEARLY_BEST = 0.85  # of the score of the job's better workers
# From what share of an item's trust a span starts to count as real, to where it fully does. It is
# less than half because people miss far more entities than they invent.
REAL_SHARE = (0.12, 0.5)
DOUBT = 0.1  # trust that sides against every span, so that untrusted workers prove nothing
USUAL_VARIETY = 0.25  # honest workers give other than their commonest answer at least this often
SPAM_SHARE, HOPELESS = 0.3, 0.12  # of the usual agreement on one's items
SPAM_EVIDENCE = 5  # items with something to find, checked by gold or a trusted co-worker
IMAGINED_SPANS, FAINT_PRIOR = 2, 0.01  # added to a count, so that a few spans prove little
VARIETY_SHARE, VARIED_WORKER = 0.7, 0.75  # so much of that quantile's variety is always enough
DOUBTED_CHANCES, IMAGINED_CHANCES = 10, 5  # repeats of a word, for the steadiest and for anyone
LEAST_STEADINESS = 0.01
FULL_CREDIT = 0.5  # of gold F1, steadiness or credibility: more earns nothing more
LEAST_DISTINCTNESS = 0.02  # of a perfect copy
BETTER_WORKER = 0.9  # a quantile of the job's scores
OWN_VOICE = 0.3  # a worker who has this much of a voice is nobody's copy
SMALLEST_JOB = 3  # workers; fewer can't show what is usual in their job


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


class Checked(NamedTuple):
    """For each worker, what trusted co-workers checked."""

    matched: Floats
    marked: Floats
    items: Floats  # those in which either side marked something


class Comparisons:
    """The graph's edges, once in each direction, as arrays."""

    def __init__(self, graph: nx.Graph) -> None:
        number = {worker: i for i, worker in enumerate(graph)}
        rows = (
            (number[a], number[b], x.matched, x.marked) for a, b, x in graph.edges(data="overlap")
        )
        edges = np.fromiter(rows, (np.int64, 4))
        both_ways = np.vstack([edges, edges[:, [1, 0, 2, 3]]])
        self.worker, self.peer, self.matched, self.marked = both_ways.T
        gold = [(x.matched, x.marked, min(x.marked, x.items)) for _, x in graph.nodes(data="gold")]
        self.gold_matched, self.gold_marked, self.gold_evidence = np.array(gold).T
        self.size = len(graph)
        groups = (group for group in nx.connected_components(graph) if len(group) >= SMALLEST_JOB)
        self.jobs = [[number[worker] for worker in group] for group in groups]

    def in_job(self, values: Floats, share: float) -> Floats:
        """For each worker, that quantile among those linked to them by shared items."""
        found = np.full(self.size, np.quantile(values, share))
        for job in self.jobs:
            found[job] = np.quantile(values[job], share)
        return found

    def total(self, values: np.ndarray) -> Floats:
        return np.bincount(self.worker, values, self.size).astype(np.float64)

    def mean_f1(self, weights: Floats) -> Floats:
        """Each worker's F1, pooled over co-workers weighted edge by edge."""
        return self.with_gold(
            self.total(weights * self.matched), self.total(weights * self.marked), FAINT_PRIOR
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
    usual = np.minimum(USUAL_VARIETY, VARIETY_SHARE * edges.in_job(variety, VARIED_WORKER))
    gold = (edges.gold_matched + IMAGINED_SPANS) / (edges.gold_marked + IMAGINED_SPANS)
    consistency = [(x.repeats, x.chances) for _, x in graph.nodes(data="consistency")]
    repeats, chances = np.array(consistency).T
    # Judged against the steadiest worker, since some labels depend on context more than on words.
    best = edges.in_job(repeats / (chances + DOUBTED_CHANCES), 1) + LEAST_STEADINESS
    steady = (repeats + IMAGINED_CHANCES * best) / (chances + IMAGINED_CHANCES) / best
    return np.minimum([variety / usual, gold / FULL_CREDIT, steady / FULL_CREDIT], 1).prod(0)


def independence(edges: Comparisons) -> Floats:
    """Workers who give the same answers share one voice."""
    likeness = np.interp(edges.matched / (edges.marked + IMAGINED_SPANS), COPY_F1, (0, 1))
    volume = np.zeros(edges.size)
    np.maximum.at(volume, edges.worker, edges.marked)
    # Agreeing on a few of one's many items is no sign of copying.
    return 1 / (1 + edges.total(likeness * edges.marked / np.maximum(volume, 1)[edges.worker]))


def trust(edges: Comparisons, voice: Floats, credible: Floats) -> Floats:
    """How far each worker can vouch for others: a fixed point of agreeing with the trusted.

    The more alike two workers are, the less they can vouch for each other. Independent people
    differ a little, so a ring of copies has to earn its trust from outsiders, and can't.
    """
    distinct = 1 + LEAST_DISTINCTNESS - edges.matched / np.maximum(edges.marked, 1)
    trusted = credible**TRUST_POWER
    for _ in range(ROUNDS):
        standing = edges.mean_f1((trusted * voice)[edges.peer] * distinct)
        trusted = (trusted + (standing * credible) ** TRUST_POWER) / 2
    return trusted


def against_the_trusted(marks: Marks, say: Floats) -> Checked:
    """Each worker's answers, against what each item probably holds."""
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
    counts = matched, marked, np.minimum(marked, 1)
    return Checked(*(np.bincount(worker, checked * x, len(say)).astype(float) for x in counts))


def usual_agreement(edges: Comparisons, credible: Floats, is_known: np.ndarray) -> Floats:
    """What people reach on each worker's own items: how far their co-workers agree with others.

    It is plain F1 between pairs, since where nobody agrees, trust crowns a few workers by chance.
    Gold stands in for missing co-workers, and with neither the result is 0.
    """
    plain = edges.mean_f1(credible[edges.peer])
    weights = edges.marked * (credible * is_known)[edges.peer]
    total = edges.total(weights * plain[edges.peer]) + PRIOR * DOUBT * (edges.gold_evidence > 0)
    return total / (edges.total(weights) + DOUBT)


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
    voice[
        (standing >= NEARLY_BEST * edges.in_job(standing, BETTER_WORKER)) | (voice > OWN_VOICE)
    ] = 1
    say = standing**2 * voice
    checked = against_the_trusted(workers.marks, say)
    scores = edges.with_gold(checked.matched, checked.marked, IMAGINED_SPANS)
    scores *= np.minimum(credible / FULL_CREDIT, 1)
    is_known = checked.items + edges.gold_evidence >= SPAM_EVIDENCE
    usual = usual_agreement(edges, credible * voice, is_known)
    spam = is_known & (scores < SPAM_SHARE * usual)
    voice[spam & (scores < HOPELESS * usual)] = 0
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
