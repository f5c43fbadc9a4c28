"""Who agrees with whom. Answers are added one at a time, so the graph can be kept live."""

import hashlib
from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from ..core.errors import UserError
from ..spans.spans import Span, tags_of
from .records import Answer, Crowd

REACH = 25  # an answer is compared with this many on each side of it, so with all on a usual item
MOST_PAIRS = 4_000_000  # edges, at about 500 bytes each


class Marking(NamedTuple):
    spans: frozenset[Span]
    tags: frozenset[tuple[int, str]]  # of the tokens inside spans
    inside: frozenset[int]

    @classmethod
    def of(cls, spans: Sequence[Span], length: int) -> Marking:
        tags = {i: tag for i, tag in enumerate(tags_of(spans, length)) if tag != "O"}
        return cls(frozenset(spans), frozenset(tags.items()), frozenset(tags))


@dataclass(slots=True)
class Overlap:
    """Two sets of answers compared, over the items that both cover."""

    items: int = 0
    identical: int = 0  # items
    marked: int = 0  # spans, of both sides together
    matched: int = 0  # those of them that the other side marked too
    tokens: int = 0
    same_tokens: int = 0

    def add(self, ours: Marking, theirs: Marking, length: int, sign: int = 1) -> None:
        """Count an item, or with a `sign` of -1 take it back."""
        differing = len(ours.inside | theirs.inside) - len(ours.tags & theirs.tags)
        self.items += sign
        self.identical += sign * (ours.spans == theirs.spans)
        self.marked += sign * (len(ours.spans) + len(theirs.spans))
        self.matched += sign * 2 * len(ours.spans & theirs.spans)
        self.tokens += sign * length
        self.same_tokens += sign * (length - differing)


class Consistency:
    """Whether a worker who starts a span at a word does so wherever else they meet that word."""

    def __init__(self) -> None:
        self.met, self.marked = Counter[str](), Counter[str]()
        self.repeats = 0.0  # summed over marks: the share of the word's other uses marked too
        self.chances = 0  # marks of words that were met more than once

    def add(self, tokens: Sequence[str], spans: Sequence[Span]) -> None:
        marked = [tokens[span.start] for span in spans]
        touched = {*marked, *(self.marked.keys() & tokens)}
        self._count(touched, -1)
        self.met.update(tokens)
        self.marked.update(marked)
        self._count(touched, 1)

    def _count(self, words: set[str], sign: int) -> None:
        for word in sorted(words):
            if (met := self.met[word]) > 1:
                self.repeats += sign * self.marked[word] * (self.marked[word] - 1) / (met - 1)
                self.chances += sign * self.marked[word]


class Marks:
    """Who marked what, outside the gold items, as columns of numbers that grow cheaply."""

    def __init__(self) -> None:
        self.answer_worker, self.answer_item = array("q"), array("q")
        self.mark_answer, self.mark_span = array("q"), array("q")
        self.items: dict[str, int] = {}
        self.spans: dict[tuple[str, Span], int] = {}

    def add(self, answer: Answer, worker: int) -> None:
        for span in answer.spans:
            self.mark_answer.append(len(self.answer_item))
            self.mark_span.append(self.spans.setdefault((answer.item_id, span), len(self.spans)))
        self.answer_worker.append(worker)
        self.answer_item.append(self.items.setdefault(answer.item_id, len(self.items)))


class WorkerGraph:
    """A node per worker, and an edge between any two who answered the same item.

    An edge holds their `overlap`. A node holds `gold`, its overlap with the known answers;
    `habits`, how often it gave each distinct answer; and its `consistency`.

    All pairs of thousands of workers would not fit in memory. So an item's workers sit in a ring,
    in the order of their names' digests, and each meets those within REACH. That is a fair sample
    of equal size for everyone, and the order of the answers does not change it.
    """

    def __init__(self, gold: Mapping[str, Sequence[Span]] | None = None) -> None:
        self.graph: nx.Graph = nx.Graph()
        self.marks = Marks()
        self._gold = gold or {}
        self._seen: dict[str, dict[str, Marking]] = defaultdict(dict)
        self._rings: dict[str, list[str]] = defaultdict(list)
        self._seats: dict[str, bytes] = {}
        self._pairs = 0

    @classmethod
    def of(cls, crowd: Crowd) -> WorkerGraph:
        workers = cls(crowd.tests)
        for answer in crowd.answers:
            workers.add(answer, crowd.tokens[answer.item_id])
        return workers

    def add(self, answer: Answer, tokens: Sequence[str]) -> None:
        """Count an answer to the item with these tokens. A worker's first answer stands."""
        item, worker, spans = answer
        if worker in self._seen[item]:
            return
        length = len(tokens)
        marking = Marking.of(spans, length)
        if worker not in self.graph:
            empty = {"gold": Overlap(), "habits": Counter(), "consistency": Consistency()}
            self.graph.add_node(worker, number=len(self.graph), **empty)
            self._seats[worker] = hashlib.sha256(worker.encode()).digest()
        node = self.graph.nodes[worker]
        node["habits"][marking.spans] += 1
        node["consistency"].add(tokens, spans)
        if item in self._gold:
            node["gold"].add(marking, Marking.of(self._gold[item], length), length)
        else:
            self.marks.add(answer, node["number"])
        self._seen[item][worker] = marking
        self._seat(item, worker, length)

    def _seat(self, item: str, worker: str, length: int) -> None:
        ring = self._rings[item]
        place = bisect(ring, self._seats[worker], key=self._seats.__getitem__)
        near = ring
        if len(ring) > 2 * REACH:
            near = [ring[(place + step) % len(ring)] for step in range(-REACH, REACH)]
            # The newcomer comes between these, and puts them out of each other's reach.
            for left, right in zip(near[:REACH], near[REACH:], strict=True):
                self._compare(item, left, right, length, sign=-1)
        for other in near:
            self._compare(item, worker, other, length)
        ring.insert(place, worker)

    def _compare(self, item: str, a: str, b: str, length: int, sign: int = 1) -> None:
        if not self.graph.has_edge(a, b):
            self._join(a, b)
        overlap = self.graph.get_edge_data(a, b)["overlap"]
        overlap.add(self._seen[item][a], self._seen[item][b], length, sign)
        if not overlap.items:
            self.graph.remove_edge(a, b)
            self._pairs -= 1

    def _join(self, a: str, b: str) -> None:
        if self._pairs >= MOST_PAIRS:
            raise UserError(
                f"More than {MOST_PAIRS:,} pairs of workers share an item, which is too many to "
                "score. Divide the labels among workspaces."
            )
        self.graph.add_edge(a, b, overlap=Overlap())
        self._pairs += 1
