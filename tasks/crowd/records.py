"""The crowd's work, as the scoring and the consensus see it. Spans here count tokens."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..spans.spans import Span, labels_in

Scoring = Literal["trust", "worker-agree", "worker-agree-tokens"]
Method = Literal["full", "sequence", "weighted", "majority"]


class Answer(NamedTuple):
    """What one worker marked in one item. No spans means "no entities", never "skipped"."""

    item_id: str
    worker: str
    spans: Sequence[Span]


@dataclass(frozen=True)
class Crowd:
    tokens: dict[str, Sequence[str]]  # by item id, in the order of import
    answers: list[Answer]
    gold: dict[str, Sequence[Span]] = field(default_factory=dict)
    settled: set[str] = field(default_factory=set)  # the items of `gold` that were disputes

    @property
    def tests(self) -> dict[str, Sequence[Span]]:
        """The known answers that workers are scored against. Honest workers differ on disputes."""
        return {item: spans for item, spans in self.gold.items() if item not in self.settled}

    @property
    def labels(self) -> list[str]:
        return labels_in([*(answer.spans for answer in self.answers), *self.gold.values()])

    def without(self, workers: set[str]) -> Crowd:
        answers = [answer for answer in self.answers if answer.worker not in workers]
        return Crowd(self.tokens, answers, self.gold, self.settled)

    def only(self, items: set[str]) -> Crowd:
        return Crowd(
            {item: tokens for item, tokens in self.tokens.items() if item in items},
            [answer for answer in self.answers if answer.item_id in items],
            {item: spans for item, spans in self.gold.items() if item in items},
            self.settled & items,
        )

    def includes(self, earlier: Crowd) -> bool:
        """Whether every answer and known answer of `earlier` still stands."""
        given = {(item, worker): spans for item, worker, spans in self.answers}
        kept = all(given.get((item, worker)) == spans for item, worker, spans in earlier.answers)
        return kept and earlier.gold.items() <= self.gold.items()

    def fingerprint(self) -> str:
        """Changes whenever an item, an answer or a gold answer does."""
        labels = [list(self.tokens), self.answers, self.gold, *sorted(self.settled)]
        return hashlib.sha256(json.dumps(labels).encode()).hexdigest()


class Aggregation(NamedTuple):
    """How a consensus is made."""

    method: Method = "full"
    scoring: Scoring = "trust"
    encoder: str = ""
