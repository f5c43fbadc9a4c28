"""TextRank as in Wu, Zhang and Ostendorf, section 3.2.2, for many users at once."""

import numpy as np
from scipy.sparse import csr_array

DAMPING = 0.85
# With Chebyshev's acceleration each step shrinks the error by 0.56, where the plain iteration's
# manages 0.85. A fixed count, unlike a tolerance on a whole shard, gives a user the same scores in
# any company.
STEPS = 42


def textrank(tweets: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Each node's score, given the distinct (tweet, node) pairs.

    A node is one user's stem, and an edge weighs the number of tweets that hold both its ends.
    With the tweet-by-node matrix X, W·y = Xᵀ(X·y) − counts·y, so the edges are never built.

    >>> textrank(np.array([0, 0, 1]), np.array([0, 1, 2])).round(2).tolist()
    [1.0, 1.0, 0.15]
    """
    if not len(nodes):
        return np.zeros(0)
    holds = csr_array((np.ones(len(nodes)), (tweets, nodes)))
    held_by = holds.T
    counts = np.bincount(nodes).astype(float)

    def gather(values: np.ndarray) -> np.ndarray:
        return held_by @ (holds @ values) - counts * values

    scores = np.ones(len(counts))
    degrees = gather(scores)
    shares = np.divide(DAMPING, degrees, out=np.zeros_like(degrees), where=degrees > 0)
    previous, scores, reach = scores, 1 - DAMPING + gather(shares), 2.0
    for _ in range(STEPS):
        reach = 1 / (1 - DAMPING**2 * reach / 4)
        plain = 1 - DAMPING + gather(scores * shares)
        previous, scores = scores, previous + reach * (plain - previous)
    # Equal scores should tie, not differ in their last bits.
    return scores.round(8)
