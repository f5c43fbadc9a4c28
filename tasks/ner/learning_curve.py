"""Would more labels still help? Train on growing shares of them, and see."""

from collections.abc import Iterator, Sequence
from statistics import mean, stdev
from typing import NamedTuple

import numpy as np

from .corpus import Corpus
from .promotion import evaluate
from .spans import Sentence
from .training import train

SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
WORTHWHILE = 1.0  # F1 points for twice the labels


class Point(NamedTuple):
    sentences: int
    tokens: int
    f1: float
    deviation: float  # between repeats


class Outlook(NamedTuple):
    gain: float  # F1 points from the last doubling of the labels
    error: float  # its standard error

    @property
    def is_flat(self) -> bool:
        return self.gain + self.error < WORTHWHILE

    def verdict(self) -> str:
        measured = f"the last doubling changed F1 by {self.gain:+.1f} ± {self.error:.1f}"
        if self.is_flat:
            return f"More labels like these are unlikely to help: {measured}."
        if self.gain - self.error > WORTHWHILE:
            return f"More labels would still help: {measured}."
        return f"It is unclear whether more labels would help: {measured}. Try more repeats."


def learning_curve(
    corpus: Corpus, test: Sequence[Sentence], repeats: int, epochs: int | None = None
) -> Iterator[Point]:
    """Each repeat has its own order of sentences, and its own seed."""
    orders = [
        np.random.default_rng(seed).permutation(len(corpus.examples)) for seed in range(repeats)
    ]
    for share in SHARES:
        size = max(round(share * len(corpus.examples)), 1)
        parts = [corpus.pick(order[:size].tolist()).examples for order in orders]
        models = (
            train(part, corpus.labels, seed=seed, epochs=epochs) for seed, part in enumerate(parts)
        )
        scores = [evaluate(model, test)[-1].f1 for model in models]
        tokens = mean(sum(len(example.tokens) for example in part) for part in parts)
        yield Point(size, round(tokens), mean(scores), stdev(scores) if repeats > 1 else 0.0)


def outlook(points: Sequence[Point], repeats: int) -> Outlook:
    half, whole = points[-2:]
    return Outlook(
        whole.f1 - half.f1, float(np.hypot(half.deviation, whole.deviation)) / repeats**0.5
    )
