"""What do the best and the worst workers do to the recogniser? Leave them out, and see."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import mean
from typing import NamedTuple

from ..ner.trials import RunTrials, trained_f1
from ..spans.spans import Sentence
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

    def __str__(self) -> str:
        who = f"the {self.removed} {len(self.workers)}" if self.workers else "nobody"
        standing = f" (agreement {self.agreement:.2f})" if self.workers else ""
        return f"Removing {who}{standing}: F1 {self.f1:.1f}"


def ranked_workers(crowd: Crowd) -> list[WorkerScore]:
    """Best first."""
    return sorted(score_workers(WorkerGraph.of(crowd)).values(), key=lambda x: -x.agreement)


def removal_study(
    crowd: Crowd,
    ranked: list[WorkerScore],
    test: Sequence[Sentence],
    counts: Sequence[int],
    epochs: int | None,
    run: RunTrials,
) -> Iterator[Removal]:
    """For each count, drop that many workers from the top, then from the bottom, and retrain."""
    tested = {tuple(sentence.tokens) for sentence in test}
    crowd = crowd.only(
        {item for item, tokens in crowd.tokens.items() if tuple(tokens) not in tested}
    )
    groups: list[tuple[str, list[WorkerScore]]] = [("nobody", [])]
    for side, order in ("best", ranked), ("worst", ranked[::-1]):
        groups += [(side, order[:count]) for count in counts]
    left = [crowd.without({x.worker for x in gone}) for _, gone in groups]
    scores = run([partial(consensus_f1, rest, test, epochs) for rest in left])
    for (side, gone), f1 in zip(groups, scores, strict=True):
        agreement = mean(x.agreement for x in gone) if gone else None
        yield Removal(side, [x.worker for x in gone], agreement, sum(x.items for x in gone), f1)


def consensus_f1(crowd: Crowd, test: Sequence[Sentence], epochs: int | None) -> float:
    # Without the recogniser's vote: it would double the time and blur the workers' part.
    consensus = aggregate(crowd, score_workers(WorkerGraph.of(crowd)), "sequence")
    return trained_f1(consensus.corpus(), test, epochs)
