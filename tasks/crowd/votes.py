"""The crowd's answers as one long table of votes: a row per worker and token."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from ..spans.lattice import Lattice
from ..spans.spans import Floats, TagSet
from .agreement import WorkerScore
from .records import Crowd


class Votes:
    def __init__(self, crowd: Crowd, scores: Mapping[str, WorkerScore]) -> None:
        self.tags = TagSet(crowd.labels)
        self.lattice = Lattice([len(tokens) for tokens in crowd.tokens.values()])
        self.size = int(self.lattice.lengths.sum())
        self.workers = list(scores.values())
        items = {item: number for number, item in enumerate(crowd.tokens)}
        workers = {worker: number for number, worker in enumerate(scores)}
        self.answer_item = np.array([items[answer.item_id] for answer in crowd.answers], int)
        self.answer_worker = np.array([workers[answer.worker] for answer in crowd.answers], int)
        answers = Lattice(self.lattice.lengths[self.answer_item])
        self.answer = answers.sentence
        self.token = self.lattice.rows(self.answer_item)
        self.worker = self.answer_worker[self.answer]
        self.tag = np.zeros(len(self.token), int)
        for answer, start, length in zip(
            crowd.answers, answers.starts, answers.lengths, strict=True
        ):
            if answer.spans:
                self.tag[start : start + length] = self.tags.numbers(answer.spans, length)
        self.previous = np.roll(self.tag, 1)
        self.previous[answers.starts] = 0

    def shares(self, weights: Floats) -> Floats:
        """Each tag's share of each token's votes, given a weight per worker. Ties go to O."""
        shape = (self.size, len(self.tags))
        counts = sparse.coo_array((weights[self.worker], (self.token, self.tag)), shape).toarray()
        counts[:, 0] += 1e-9
        return counts / counts.sum(1, keepdims=True)
