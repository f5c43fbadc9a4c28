"""A trial trains one model and gives its F1. A study is many trials, which can run anywhere."""

from collections.abc import Callable, Sequence

from ..spans.spans import Sentence
from .corpus import Corpus
from .promotion import evaluate
from .training import train

Trial = Callable[[], float]
RunTrials = Callable[[list[Trial]], list[float]]


def trained_f1(
    corpus: Corpus, test: Sequence[Sentence], epochs: int | None, seed: int = 0
) -> float:
    if not corpus.examples:
        return 0.0
    return evaluate(train(corpus.examples, corpus.labels, epochs=epochs, seed=seed), test)[-1].f1
