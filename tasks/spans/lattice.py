"""Forward-backward and Viterbi, over many sentences at once.

Scores are flat arrays with a row per token and a column per tag. Transitions have a row per
previous tag, and a last row for the start of a sentence. The CRF and the consensus share this.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .spans import Floats, Ints, Span, TagSet

# No tag is ever quite impossible, so contradictory evidence can't leave a sentence with no path.
FLOOR = -60.0


class Posterior(NamedTuple):
    log_partition: Floats  # per sentence
    marginals: Floats  # per token and tag
    pairs: Floats  # expected count of each transition, over all sentences


class Entity(NamedTuple):
    span: Span
    confidence: float


class Lattice:
    def __init__(self, lengths: Sequence[int] | Ints) -> None:
        self.lengths = np.asarray(lengths, dtype=np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.sentence = np.repeat(np.arange(len(self.lengths)), self.lengths)
        order = np.argsort(-self.lengths, kind="stable")
        alive = len(order) - np.cumsum(np.bincount(self.lengths))[:-1]
        # Longest sentence first, so that each step's sentences are a prefix of the last step's.
        self.steps = [self.starts[order[:count]] + step for step, count in enumerate(alive)]

    def rows(self, sentences: Ints) -> Ints:
        """The tokens of some sentences, in their order."""
        lengths = self.lengths[sentences]
        shift = self.starts[sentences] - (np.cumsum(lengths) - lengths)
        return np.arange(lengths.sum()) + np.repeat(shift, lengths)

    def split(self, rows: Floats) -> list[Floats]:
        return np.split(rows, self.starts[1:]) if len(self.starts) else []

    def posterior(
        self, scores: Floats, transitions: Floats, weights: Floats | None = None
    ) -> Posterior:
        """Exact marginals. `weights` scales each sentence's share of the transition counts."""
        # Laid out step after step, every step reads and writes plain slices.
        order = np.concatenate([*self.steps, np.zeros(0, int)])
        edges = np.cumsum([0, *map(len, self.steps)]).tolist()
        steps = list(map(slice, edges[:-1], edges[1:], strict=True))
        # A row per tag, because NumPy is slow along a short last axis.
        emit = np.ascontiguousarray(scores[order].T, dtype=np.float64)
        peak = emit.max(0)
        emit = np.exp(np.maximum(emit - peak, FLOOR))
        move = np.exp(transitions, dtype=np.float64)
        alpha, scale = _forward(emit, move, steps)
        sentence = self.sentence[order]
        weight = np.ones(len(order)) if weights is None else weights[sentence]
        beta, pairs = _backward(emit / scale, move, steps, alpha * weight)
        marginals = np.empty(scores.shape)
        marginals[order] = (alpha * beta).T
        totals = np.bincount(sentence, np.log(scale) + peak, len(self.lengths))
        return Posterior(totals.astype(np.float64), marginals, pairs)

    def best_path(self, scores: Floats) -> Ints:
        """Viterbi under BIO's one rule: an I follows a B or an I of the same label."""
        best = np.array(scores, dtype=np.float64)
        best[self.starts[self.lengths > 0], 2::2] = -np.inf
        for rows in self.steps[1:]:
            before = best[rows - 1]
            reach = np.repeat(before.max(1, keepdims=True), best.shape[1], 1)
            reach[:, 2::2] = np.maximum(before[:, 1::2], before[:, 2::2])
            best[rows] += reach
        path = best.argmax(1)
        for rows in self.steps[:0:-1]:
            inside = rows[(path[rows] > 0) & (path[rows] % 2 == 0)]
            tag = path[inside]
            path[inside - 1] = tag - (best[inside - 1, tag - 1] >= best[inside - 1, tag])
        return path

    def entities(self, marginals: Floats, tags: TagSet, lean: float = 1) -> list[list[Entity]]:
        """Each sentence's spans: the valid path with the most tags right, in expectation.

        An entity's tags count `lean` times as much as O.
        A span's confidence is that of its least certain decision, the one to end it included.
        """
        path = np.append(self.best_path(marginals * [1, *[lean] * (len(tags) - 1)]), 0)
        boundaries = np.flatnonzero((path == 0) | (path % 2 == 1))
        starts = np.flatnonzero(path % 2 == 1)
        ends = boundaries[np.searchsorted(boundaries, starts, side="right")]
        chosen = np.append(marginals[np.arange(len(marginals)), path[:-1]], np.float64(1))
        least = np.minimum.reduceat(chosen, boundaries)[np.searchsorted(boundaries, starts)]
        going_on = marginals[ends % max(len(marginals), 1), path[starts] + 1]
        owners = self.sentence[starts]
        offsets = self.starts[owners]
        columns = starts - offsets, ends - offsets, path[starts] // 2
        sure = np.minimum(least, 1 - going_on).clip(0, 1)
        found: list[list[Entity]] = [[] for _ in self.lengths]
        for owner, start, end, label, confidence in zip(
            *(column.tolist() for column in (owners, *columns, sure)), strict=True
        ):
            found[owner].append(Entity(Span(start, end, tags.labels[label]), confidence))
        return found


def _forward(emit: Floats, move: Floats, steps: list[slice]) -> tuple[Floats, Floats]:
    alpha, scale = np.empty_like(emit), np.empty(emit.shape[1])
    reach = move[-1:].T
    for step in steps:
        here = emit[:, step] * reach[:, : step.stop - step.start]
        scale[step] = here.sum(0)
        alpha[:, step] = here = here / scale[step]
        reach = move[:-1].T @ here
    return alpha, scale


def _backward(
    emit: Floats, move: Floats, steps: list[slice], alpha: Floats
) -> tuple[Floats, Floats]:
    """The backward messages and the transition counts, given scaled `emit` and weighted `alpha`."""
    beta, pairs = np.ones_like(emit), np.zeros_like(move)
    for earlier, step in reversed(list(pairwise(steps))):
        before = slice(earlier.start, earlier.start + step.stop - step.start)
        ahead = emit[:, step] * beta[:, step]
        beta[:, before] = move[:-1] @ ahead
        pairs[:-1] += alpha[:, before] @ ahead.T * move[:-1]
    for first in steps[:1]:
        pairs[-1] = (alpha[:, first] * beta[:, first]).sum(1)
    return beta, pairs
