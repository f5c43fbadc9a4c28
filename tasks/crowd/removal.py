"""What do the best and the worst workers do to the recogniser? Leave them out, and see."""

from collections.abc import Iterator, Sequence
from statistics import mean
from typing import NamedTuple

from ..ner.promotion import evaluate
from ..ner.spans import Sentence
from ..ner.training import train
from .agreement import WorkerScore, score_workers
from .consensus import aggregate
from .graph import WorkerGraph
from .records import Crowd


class Removal(NamedTuple):
    removed: str  # "nobody", "best" or "worst"
    workers: list[str]
    agreement: float | None  # their mean score
    answers: int  # how many went with them
    f1: float


def ranked_workers(crowd: Crowd) -> list[WorkerScore]:
    """Best first."""
    return sorted(score_workers(WorkerGraph.of(crowd)).values(), key=lambda x: -x.agreement)


def removal_study(
    crowd: Crowd, test: Sequence[Sentence], counts: Sequence[int], epochs: int | None = None
) -> Iterator[Removal]:
    """For each count, drop that many workers from the top, then from the bottom, and retrain."""
    ranked = ranked_workers(crowd)
    tested = {tuple(sentence.tokens) for sentence in test}
    crowd = crowd.only(
        {item for item, tokens in crowd.tokens.items() if tuple(tokens) not in tested}
    )
    yield Removal("nobody", [], None, 0, trained_f1(crowd, test, epochs))
    for side, order in ("best", ranked), ("worst", ranked[::-1]):
        for gone in (order[:count] for count in counts):
            names = [score.worker for score in gone]
            f1 = trained_f1(crowd.without(set(names)), test, epochs)
            yield Removal(
                side, names, mean(x.agreement for x in gone), sum(x.items for x in gone), f1
            )


def trained_f1(crowd: Crowd, test: Sequence[Sentence], epochs: int | None) -> float:
    # Without the recogniser's vote: it would double the time and blur the workers' part.
    consensus = aggregate(crowd, score_workers(WorkerGraph.of(crowd)), "sequence")
    examples = consensus.corpus().examples
    if not examples:
        return 0.0
    return evaluate(train(examples, consensus.tags.labels, epochs=epochs), test)[-1].f1
