"""Would more labels still help? Train on growing shares of them, and see."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..spans.spans import Sentence
from .corpus import Corpus
from .trials import RunTrials, trained_f1

SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
WORTHWHILE = 1.0  # F1 points for twice the labels


class Point(NamedTuple):
    sentences: int
    tokens: int
    f1: float
    deviation: float  # between repeats

    def __str__(self) -> str:
        return f"{self.sentences:,} sentences: F1 {self.f1:.1f}"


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
    corpus: Corpus, test: Sequence[Sentence], repeats: int, epochs: int | None, run: RunTrials
) -> Iterator[Point]:
    """Each repeat has its own order of sentences, and its own seed."""
    count = len(corpus.examples)
    orders = [np.random.default_rng(seed).permutation(count).tolist() for seed in range(repeats)]
    sizes = [max(round(share * count), 1) for share in SHARES]
    parts = [corpus.pick(order[:size]) for size in sizes for order in orders]
    found = run([partial(trained_f1, x, test, epochs, n % repeats) for n, x in enumerate(parts)])
    scores = np.reshape(found, (-1, repeats))
    tokens = [sum(len(example.tokens) for example in part.examples) for part in parts]
    for size, lengths, f1 in zip(sizes, np.reshape(tokens, (-1, repeats)), scores, strict=True):
        yield Point(size, round(lengths.mean()), float(f1.mean()), float(f1.std(ddof=1)))


def outlook(points: Sequence[Point], repeats: int) -> Outlook:
    half, whole = points[-2:]
    return Outlook(
        whole.f1 - half.f1, float(np.hypot(half.deviation, whole.deviation)) / repeats**0.5
    )
