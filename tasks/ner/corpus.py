"""What a model learns from, and what is held out to judge it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import UserError
from ..spans.conll import read_labelled
from ..spans.files import describe
from ..spans.spans import Floats, Sentence, TagSet, labels_in

HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 400
# Labels less reliable than this are not fit to judge a model by.
FIT_TO_JUDGE = 0.3


class Example(NamedTuple):
    tokens: Sequence[str]
    evidence: Floats  # per token and tag: 1 for a certain label, 0 for a tag ruled out
    weight: float = 1.0  # multiplies this sentence's loss


def certain(sentence: Sentence, tags: TagSet, weight: float = 1.0) -> Example:
    numbers = tags.numbers(sentence.spans, len(sentence.tokens))
    return Example(sentence.tokens, np.eye(len(tags), dtype=np.float32)[numbers], weight)


@dataclass(frozen=True)
class Corpus:
    labels: list[str]
    examples: list[Example]
    answers: list[Sentence]  # the best guess for each example

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Corpus:
        tags = TagSet(labels_in(sentence.spans for sentence in sentences))
        return cls(tags.labels, [certain(x, tags) for x in sentences], list(sentences))

    def __add__(self, other: Corpus) -> Corpus:
        tags = TagSet(sorted({*self.labels, *other.labels}))
        examples = self._widened(tags) + other._widened(tags)
        return Corpus(tags.labels, examples, self.answers + other.answers)

    def _widened(self, tags: TagSet) -> list[Example]:
        moved = np.eye(len(tags), dtype=np.float32)[
            [tags.number[x] for x in TagSet(self.labels).tags]
        ]
        return [example._replace(evidence=example.evidence @ moved) for example in self.examples]

    def pick(self, numbers: Sequence[int]) -> Corpus:
        return Corpus(
            self.labels, [self.examples[i] for i in numbers], [self.answers[i] for i in numbers]
        )

    def split(self) -> tuple[Corpus, list[Sentence]]:
        """A part to train on, and a tenth of the sentences, at most 400, to judge by.

        The text alone decides, so repeats stay on one side, and as labels are added no sentence
        that an earlier model trained on is ever held out.
        """
        lots = [lot(example.tokens) for example in self.examples]
        bar = min([HELD_OUT_SHARE, *sorted(set(lots))[MOST_HELD_OUT:][:1]])
        held = [
            i for i, x in enumerate(self.examples) if lots[i] < bar and x.weight >= FIT_TO_JUDGE
        ]
        kept = [i for i, drawn in enumerate(lots) if drawn >= bar]
        return self.pick(kept), self.pick(held).answers


def lot(tokens: Sequence[str]) -> float:
    """A fixed number from 0 to 1 for a text."""
    return int.from_bytes(hashlib.sha256(" ".join(tokens).encode()).digest()[:6]) / 2**48


@dataclass(frozen=True)
class Material:
    """Everything that one training run reads."""

    corpus: Corpus
    held_out: list[Sentence]
    # Kept with the model. The crowd's are not: they may be tweets that must be forgettable.
    held_out_of_files: list[Sentence]
    sources: list[dict[str, Any]]

    def warnings(self) -> list[str]:
        """A test file may repeat the labels that are trained on. Our own split never does."""
        trained_on = {tuple(example.tokens) for example in self.corpus.examples}
        seen = sum(tuple(sentence.tokens) in trained_on for sentence in self.held_out)
        warning = (
            f"Test sentences that are also trained on, which flatters F1: {seen:,} of "
            f"{len(self.held_out):,}."
        )
        return [warning] if seen else []

    def require_test_entities(self) -> None:
        if not any(sentence.spans for sentence in self.held_out):
            raise UserError(
                "Too few labels: no held-out sentence has an entity. Add more, or give --test FILE."
            )


def gather(
    files: Sequence[Path],
    crowd: Corpus | None,
    test: Path | None = None,
    forgotten_among: Callable[[list[str]], set[str]] = lambda texts: set(),
) -> Material:
    """Join the files' labels and the crowd's. Without a `test` file, a part is held out."""

    def read(path: Path) -> list[Sentence]:
        sentences = read_labelled(path)
        forgotten = forgotten_among([" ".join(x.tokens) for x in sentences])
        return [x for x in sentences if " ".join(x.tokens) not in forgotten]

    from_files = [sentence for path in files for sentence in read(path)]
    whole = Corpus.of(from_files) + (crowd or Corpus.of([]))
    corpus, held_out = (whole, read(test)) if test else whole.split()
    if not any(sentence.spans for sentence in corpus.answers):
        raise UserError("The labels mark no entities to train on. Add some that do.")
    texts = {tuple(sentence.tokens) for sentence in from_files}
    of_files = [sentence for sentence in held_out if test or tuple(sentence.tokens) in texts]
    return Material(corpus, held_out, of_files, [describe(path) for path in files])
