"""Each worker's kinds of error along the sequence, learned without gold by EM.

This is Dawid and Skene's model with two changes, after Simpson and Gurevych's BSC-seq: the true
tags form a Markov chain, and what a worker says depends on what they said one token earlier. So
missing a whole name is one mistake rather than one a token, and starting late differs from it.
"""

import numpy as np
from scipy import sparse

from ..spans.spans import Floats
from .votes import Votes

# More rounds raise the likelihood but not the accuracy: EM drifts towards shared mistakes.
ROUNDS = 4
# Votes' worth of the whole crowd's habits that each worker's own are mixed with.
SHRINKAGE = 30.0


class ErrorModel:
    def __init__(self, votes: Votes) -> None:
        self.votes, size = votes, len(votes.tags)
        # A situation is a worker and the label that they gave the token before, or O.
        situation = votes.worker * size + (votes.previous + 1) // 2
        # Only the cells that occur are kept, so that many labels and workers cost little.
        cells, cell = np.unique(situation * size + votes.tag, return_inverse=True)
        self.by_cell = sparse.csr_array(
            (np.ones(len(cell)), (cell, votes.token)), (len(cells), votes.size)
        )
        self.situation, self.said = cells // size, cells % size
        self.before = self.situation % size
        voice = np.array([worker.voice for worker in votes.workers])
        self.voice = voice[self.situation // size, None]

    def evidence(self, truth: Floats) -> Floats:
        """The votes' log-likelihood for each token and true tag, given a guess at the truth."""
        counts, size = self.voice * (self.by_cell @ truth), len(self.votes.tags)
        # One imagined right vote for each tag settles which true tag is which on little data.
        right = np.eye(size)[self.said] + 0.1 / size
        pooled = group_sums(counts, self.before * size + self.said) + right
        habit = pooled / (group_sums(counts, self.before) + 1.1)
        own = (counts + SHRINKAGE * habit) / (group_sums(counts, self.situation) + SHRINKAGE)
        return self.by_cell.T @ (self.voice * np.log(own))

    def infer(self, truth: Floats, known: Floats, reading: Floats | None = None) -> Floats:
        """Refine a first guess at the tags' probabilities.

        `known` is the log-likelihood from gold answers. `reading` is the recogniser's
        log-probability of each tag; it takes the place of the Markov chain.
        """
        lattice, allowed = self.votes.lattice, self.votes.tags.allowed()
        with np.errstate(divide="ignore"):
            pairs = lattice.posterior(np.log(truth), allowed).pairs
            for _ in range(ROUNDS):
                moves = (pairs + 0.1) * np.exp(allowed)
                chain = np.log(moves / moves.sum(1, keepdims=True))
                scores = self.evidence(truth) + known
                told = (scores, chain) if reading is None else (scores + reading, allowed)
                _, truth, pairs = lattice.posterior(*told)
        return truth


def group_sums(rows: Floats, groups: np.ndarray) -> Floats:
    """Each row replaced by the sum of the rows of its group."""
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    return (members @ rows)[groups]
