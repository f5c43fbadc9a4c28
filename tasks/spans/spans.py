"""Entity spans, and their BIO tags."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.errors import UserError

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

MOST_LABELS = 100


class Span(NamedTuple):
    """A labelled stretch of tokens or of characters. The end is exclusive."""

    start: int
    end: int
    label: str


class Sentence(NamedTuple):
    """Tokens, and the entities among them."""

    tokens: Sequence[str]
    spans: Sequence[Span]


def spans_of(tags: Iterable[str]) -> list[Span]:
    """Read BIO, BIOES, BILOU or bare labels. As in conlleval, a stray `I-` starts an entity.

    >>> spans_of(["I-PER", "I-PER", "B-PER", "O"])
    [Span(start=0, end=2, label='PER'), Span(start=2, end=3, label='PER')]
    """
    spans: list[Span] = []
    unfinished = None
    for position, tag in enumerate(tags):
        prefix, label = (tag[0], tag[2:]) if has_prefix(tag) else ("I", tag)
        if tag != "O" and prefix in "IEL" and label == unfinished:
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif tag != "O":
            spans.append(Span(position, position + 1, label))
        unfinished = label if tag != "O" and prefix in "BI" else None
    return spans


def has_prefix(tag: str) -> bool:
    return len(tag) > 2 and tag[0] in "BIESLU" and tag[1] in "-_"


def tags_of(spans: Iterable[Span], length: int) -> list[str]:
    tags = ["O"] * length
    for start, end, label in spans:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return tags


def labels_in(answers: Iterable[Iterable[Span]]) -> list[str]:
    return sorted({span.label for spans in answers for span in spans})


class TagSet:
    """Numbers the tags: O is 0, then B and I of each label in turn."""

    def __init__(self, labels: Sequence[str]) -> None:
        if len(labels) > MOST_LABELS:
            raise UserError(
                f"There are {len(labels):,} different labels, such as {labels[0]!r} and "
                f"{labels[-1]!r}, and the limit is {MOST_LABELS}. Is that the right column?"
            )
        self.labels = list(labels)
        self.tags = ["O"] + [f"{prefix}-{label}" for label in labels for prefix in "BI"]
        self.number = {tag: number for number, tag in enumerate(self.tags)}

    def __len__(self) -> int:
        return len(self.tags)

    def numbers(self, spans: Iterable[Span], length: int) -> Ints:
        return np.array([self.number[tag] for tag in tags_of(spans, length)], dtype=np.int64)

    def allowed(self) -> Floats:
        """Log-weights of tag pairs, -inf where BIO forbids. The last row starts a sentence."""
        weights = np.zeros((len(self) + 1, len(self)))
        for inside in range(2, len(self), 2):
            weights[:, inside] = -np.inf
            weights[inside - 1 : inside + 1, inside] = 0
        return weights
