"""Whether a new model should replace the current one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..spans.conll import read_labelled
from ..spans.scoring import Score, score_labels
from ..spans.spans import Sentence
from .recogniser import Recogniser
from .store import load_model
from .versions import HELD_OUT, SHIPPED_FOLDER


class Comparison(NamedTuple):
    sentences: int
    new: float
    current: float


def evaluate(model: Recogniser, sentences: Sequence[Sentence]) -> list[Score]:
    found = model.predict([sentence.tokens for sentence in sentences])
    return score_labels((sentence.spans for sentence in sentences), found)


def compare(
    new: Recogniser, current: Path, held_out: Sequence[Sentence], trained_on: Sequence[Sentence]
) -> Comparison | None:
    """Both models' F1 on the same unseen sentences, or None if they do different jobs.

    The sentences held out from the current model's files count too. Otherwise a model trained
    on a bad file would be judged by that file alone.
    """
    old = load_model(current)
    labels = set(new.tags.labels)
    same_job = labels <= set(old.tags.labels)
    # One extra label, such as the annotation page's EVENT, must not let a weak model in unjudged.
    if current == SHIPPED_FOLDER and 2 * len(labels & set(old.tags.labels)) <= len(labels):
        return None
    sentences = list(held_out)
    if same_job and (current / HELD_OUT).exists():
        known = {tuple(sentence.tokens) for sentence in (*held_out, *trained_on)}
        sentences += [x for x in read_labelled(current / HELD_OUT) if tuple(x.tokens) not in known]
    scores = (evaluate(model, sentences)[-1].f1 for model in (new, old))
    return Comparison(len(sentences), *scores)
