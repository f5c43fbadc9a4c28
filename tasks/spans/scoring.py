"""Entity precision, recall and F1. An entity is right when its span and its label both are."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .spans import Span

OVERALL = "(all)"


class Score(NamedTuple):
    label: str
    precision: float
    recall: float
    f1: float
    support: int


def score_labels(gold: Iterable[Iterable[Span]], found: Iterable[Iterable[Span]]) -> list[Score]:
    """A row per label, then the micro-average. Scores run from 0 to 100."""
    right, wanted, marked = Counter[str](), Counter[str](), Counter[str]()
    for truth, guess in zip(map(set, gold), map(set, found), strict=True):
        right.update(span.label for span in truth & guess)
        wanted.update(span.label for span in truth)
        marked.update(span.label for span in guess)
    rows = [_score(x, right[x], wanted[x], marked[x]) for x in sorted(wanted | marked)]
    return [*rows, _score(OVERALL, right.total(), wanted.total(), marked.total())]


def f1(gold: Iterable[Iterable[Span]], found: Iterable[Iterable[Span]]) -> float:
    return score_labels(gold, found)[-1].f1


def _score(label: str, right: int, wanted: int, marked: int) -> Score:
    precision, recall = right / max(marked, 1), right / max(wanted, 1)
    return Score(
        label, 100 * precision, 100 * recall, 200 * right / max(wanted + marked, 1), wanted
    )
