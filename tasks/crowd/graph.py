"""Who agrees with whom. Answers are added one at a time, so the graph can be kept live."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from ..ner.spans import Span, tags_of
from .records import Answer, Crowd


class Marking(NamedTuple):
    spans: frozenset[Span]
    tags: frozenset[tuple[int, str]]  # of the tokens inside spans
    inside: frozenset[int]

    @classmethod
    def of(cls, spans: Sequence[Span], length: int) -> "Marking":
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

    def add(self, ours: Marking, theirs: Marking, length: int) -> None:
        self.items += 1
        self.identical += ours.spans == theirs.spans
        self.marked += len(ours.spans) + len(theirs.spans)
        self.matched += 2 * len(ours.spans & theirs.spans)
        self.tokens += length
        self.same_tokens += length - len(ours.inside | theirs.inside) + len(ours.tags & theirs.tags)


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
    """

    def __init__(self, gold: Mapping[str, Sequence[Span]] | None = None) -> None:
        self.graph: nx.Graph = nx.Graph()
        self.marks = Marks()
        self._gold = gold or {}
        self._seen: dict[str, dict[str, Marking]] = defaultdict(dict)

    @classmethod
    def of(cls, crowd: Crowd) -> "WorkerGraph":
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
        node, neighbours = self.graph.nodes[worker], self.graph[worker]
        node["habits"][marking.spans] += 1
        node["consistency"].add(tokens, spans)
        if item in self._gold:
            node["gold"].add(marking, Marking.of(self._gold[item], length), length)
        else:
            self.marks.add(answer, node["number"])
        for other, theirs in self._seen[item].items():
            if other not in neighbours:
                self.graph.add_edge(worker, other, overlap=Overlap())
            neighbours[other]["overlap"].add(marking, theirs, length)
        self._seen[item][worker] = marking
