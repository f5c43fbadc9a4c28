import random
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from fieldmarks.tasks.tagging.textrank import textrank


def oracle(tweets):
    """networkx's PageRank, moved to the paper's scale."""
    graph = nx.Graph()
    graph.add_nodes_from(stem for tweet in tweets for stem in tweet)
    pairs = Counter(pair for tweet in tweets for pair in combinations(sorted(set(tweet)), 2))
    graph.add_weighted_edges_from((a, b, weight) for (a, b), weight in pairs.items())
    scale = len(graph) - 0.85 * nx.number_of_isolates(graph)
    ranks = nx.pagerank(graph, tol=1e-13, max_iter=1000)
    return {stem: rank * scale for stem, rank in ranks.items()}


def scores(tweets):
    stems = sorted({stem for tweet in tweets for stem in tweet})
    pairs = [(i, stems.index(stem)) for i, tweet in enumerate(tweets) for stem in set(tweet)]
    return dict(zip(stems, textrank(*np.array(pairs).T), strict=True))


@pytest.mark.parametrize("seed", range(15))
def test_matches_networkx(seed):
    rng = random.Random(seed)
    stems = range(rng.randint(1, 80))
    tweets = [rng.choices(stems, k=rng.randint(1, 6)) for _ in range(rng.randint(1, 60))]
    assert scores(tweets) == pytest.approx(oracle(tweets), abs=1e-4)


def test_a_large_star_converges():
    tweets = [[0, leaf] for leaf in range(1, 1500)]
    assert scores(tweets) == pytest.approx(oracle(tweets), abs=1e-4)


def test_an_isolated_stem_scores_the_base():
    assert scores([["a", "b"], ["c"]]) == {"a": 1.0, "b": 1.0, "c": 0.15}
