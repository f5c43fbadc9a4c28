"""Simulated workers: honest ones who err as people do, and three kinds of spammer."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fieldmarks.tasks.spans.spans import Sentence, Span

Worker = Callable[[Sentence], list[Span]]


def apart(spans: list[Span]) -> list[Span]:
    """The spans that overlap no earlier one, as the page would allow."""
    kept: list[Span] = []
    for span in spans:
        if all(span.end <= x.start or x.end <= span.start for x in kept):
            kept.append(span)
    return sorted(kept)


@dataclass
class Honest:
    """Misses entities, mislabels them, misplaces their edges, and marks capitalised words."""

    labels: Sequence[str]
    carelessness: float
    rng: random.Random

    @classmethod
    def drawn(cls, labels: Sequence[str], rng: random.Random) -> Honest:
        """From about 50 to 90 F1, with mostly misses, like most of Rodrigues' real workers."""
        return cls(labels, rng.uniform(0.15, 0.75), rng)

    def __call__(self, truth: Sentence) -> list[Span]:
        found = [self.slip(x, len(truth.tokens)) for x in truth.spans if not self.errs(0.5)]
        invented = [
            Span(i, i + 1, self.rng.choice(self.labels))
            for i, token in enumerate(truth.tokens)
            if i and token[:1].isupper() and self.errs(0.04)
        ]
        return apart(found + invented)

    def errs(self, rate: float) -> bool:
        return self.rng.random() < rate * self.carelessness

    def slip(self, span: Span, length: int) -> Span:
        if self.errs(0.25):
            return span._replace(label=self.rng.choice(self.labels))
        if self.errs(0.15):
            shorter = span.end - span.start > 1
            return span._replace(end=span.end - 1 if shorter else min(span.end + 1, length))
        return span


def marking_nothing(labels: Sequence[str], rng: random.Random) -> Worker:
    return lambda truth: []


def marking_at_random(labels: Sequence[str], rng: random.Random) -> Worker:
    """Up to one, two or three spans a tweet, anywhere."""
    most = rng.randint(1, 3)

    def answer(truth: Sentence) -> list[Span]:
        size = len(truth.tokens)
        starts = [rng.randrange(size) for _ in range(rng.randint(0, most))]
        return apart(
            [Span(x, min(x + rng.randint(1, 2), size), rng.choice(labels)) for x in starts]
        )

    return answer


def copying_a_pattern(labels: Sequence[str], rng: random.Random) -> Worker:
    """The same place and label in every tweet."""
    start, width, label = rng.randrange(3), rng.randint(1, 2), rng.choice(labels)

    def answer(truth: Sentence) -> list[Span]:
        end = min(start + width, len(truth.tokens))
        return [Span(min(start, end - 1), end, label)]

    return answer


SPAMMERS = {"nothing": marking_nothing, "random": marking_at_random, "pattern": copying_a_pattern}
