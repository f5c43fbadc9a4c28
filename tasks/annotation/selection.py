"""Which tweets would teach the recogniser most, for what they cost to label."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from ..spans.spans import Floats
from .duplicates import Distinct

Tokens = Sequence[str]

REPEAT = 0.7  # what a doubtful word is still worth, each time that it has been chosen
DOUBTFUL = 0.1  # nats
OVERHEAD = 2  # tokens: what any tweet costs, so that one-word tweets don't win


def by_doubt(tweets: Sequence[Tokens], marginals: Sequence[Floats]) -> Iterator[int]:
    """The tweets' numbers, from the most entropy in their tags per token to the least.

    A word's entropy is discounted once earlier tweets ask about it, so that a round is not spent
    on one name. Worth can only fall, so a tweet is valued again only when it reaches the top.
    """
    doubts = [(-(x * np.log(x + 1e-9)).sum(1)).tolist() for x in marginals]
    asked = Counter[str]()

    def words(number: int) -> Iterator[tuple[str, float]]:
        return zip(map(str.lower, tweets[number]), doubts[number], strict=True)

    def entry(number: int) -> tuple[float, int]:
        doubt = sum(x * REPEAT ** asked[word] for word, x in words(number))
        return -doubt / (len(tweets[number]) + OVERHEAD), number

    heap = sorted(map(entry, range(len(tweets))))
    while heap:
        number = heap[0][1]
        if (current := entry(number)) > heap[0]:
            heapq.heapreplace(heap, current)
            continue
        heapq.heappop(heap)
        asked.update(word for word, doubt in words(number) if doubt > DOUBTFUL)
        yield number


def choose(
    tweets: Sequence[Tokens],
    marginals: Sequence[Floats] | None,
    known: Iterable[Tokens],
    count: int,
) -> list[int]:
    """The numbers of the best tweets, none nearly the same as another or as a `known` one.

    Without a recogniser's `marginals`, the tweets are taken in their order.
    """
    order = range(len(tweets)) if marginals is None else by_doubt(tweets, marginals)
    distinct = Distinct(known)
    return list(islice((number for number in order if distinct.admit(tweets[number])), count))
