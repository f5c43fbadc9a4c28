"""Each user's nearest neighbours, without comparing all pairs.

Users are halved again and again by meaning, and compared only within the small groups that are
left. Several such trees, split differently, make up for pairs that one of them parts.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from .profiles import STEPS, Profiles

NEIGHBOURS, TREES = 10, 6
# The largest group. Among very many users, even a small group holds close ones.
GROUP, SMALL_GROUP, VERY_MANY = 512, 128, 200_000
LEAST_SIMILARITY = 0.05
PERFECT = 2 * STEPS**2
# A candidate is one integer, its score above its number, so that ties have an order too.
NUMBERS = 2**32


def direction(vectors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One along which the vectors vary much, so that a cut across it parts few neighbours."""
    sample = vectors[rng.integers(len(vectors), size=32)].astype("f8")
    sample -= np.rint(sample.mean(axis=0))
    axis = sample.T @ (sample @ (sample[0] - sample[1]))
    return np.rint(100 * axis / max(np.abs(axis).max(), 1)).astype("f4")


def groups(
    members: np.ndarray, meanings: np.ndarray, largest: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    if len(members) <= largest:
        yield members
        return
    vectors = meanings[members]
    order = np.argsort(vectors @ direction(vectors, rng), kind="stable")
    del vectors
    for half in np.array_split(members[order], 2):
        yield from groups(half, meanings, largest, rng)


def improve(best: np.ndarray, group: np.ndarray, profiles: Profiles) -> None:
    """Merge the group's closest pairs into `best`, whose rows are in ascending order."""
    words, meanings = profiles.words[group], profiles.meanings[group]
    scores = meanings @ meanings.T + (words @ words.T).toarray()
    np.fill_diagonal(scores, -1)
    candidates = scores.astype("i8") * NUMBERS + (NUMBERS - 1 - group)
    if len(group) > NEIGHBOURS:
        candidates = np.partition(candidates, -NEIGHBOURS)[:, -NEIGHBOURS:]
    merged = np.sort(np.hstack([best[group], candidates]))
    merged[:, 1:][merged[:, 1:] == merged[:, :-1]] = -1
    best[group] = np.sort(merged)[:, -NEIGHBOURS:]


def nearest_neighbours(profiles: Profiles) -> pl.DataFrame:
    """own, rank, number and similarity: the mean of the cosines of words and of meanings."""
    count = len(profiles.meanings)
    largest = GROUP if count <= VERY_MANY else SMALL_GROUP
    best, rng = np.full((count, NEIGHBOURS), -1, "i8"), np.random.default_rng(0)
    for _ in range(TREES if count > largest else 1):
        for group in groups(np.arange(count), profiles.meanings, largest, rng):
            improve(best, group, profiles)
    best = best[:, ::-1]
    kept = best >= int(LEAST_SIMILARITY * PERFECT) * NUMBERS
    own, place = (index.astype("i4") for index in np.nonzero(kept))
    found = best[kept]
    columns = {
        "own": own,
        "rank": place + 1,
        "number": (NUMBERS - 1 - found % NUMBERS).astype("i4"),
        "similarity": np.minimum((found // NUMBERS).astype("f4") / PERFECT, 1),
    }
    return pl.DataFrame(columns)
