"""The neighbour search and the communities, against exhaustive methods."""

import networkx as nx
import numpy as np
import polars as pl
import pytest
from scipy import sparse

from fieldmarks.tasks.audiences import communities, neighbours
from fieldmarks.tasks.audiences.profiles import STEPS, Profiles, unit_rows


def clustered(count, clusters, seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(clusters, size=count)
    meanings = rng.normal(size=(clusters, 24))[truth] + 0.5 * rng.normal(size=(count, 24))
    words = rng.random((count, 40)) * (rng.random((count, 40)) < 0.2)
    words, meanings = (np.rint(unit_rows(v) * STEPS).astype("f4") for v in (words, meanings))
    return Profiles(sparse.csr_array(words), meanings), truth


def exhaustive(profiles):
    both = np.hstack([profiles.words.toarray(), profiles.meanings]).astype("f8")
    similarity = both @ both.T / (2 * STEPS**2)
    np.fill_diagonal(similarity, -1)
    return [
        (own, rank, other)
        for own, row in enumerate(similarity)
        for rank, other in enumerate(np.argsort(-row, kind="stable")[:10], 1)
        if row[other] >= neighbours.LEAST_SIMILARITY
    ]


@pytest.mark.parametrize("count", [1, 2, 11, 300])
def test_a_small_corpus_gets_its_exact_neighbours(count):
    profiles, _ = clustered(count, 3, seed=count)
    found = neighbours.nearest_neighbours(profiles)
    assert found.select("own", "rank", "number").rows() == exhaustive(profiles)


def test_a_large_one_gets_most_of_them_from_few_comparisons(monkeypatch):
    profiles, _ = clustered(2000, 40, seed=0)
    sizes, improve = [], neighbours.improve
    monkeypatch.setattr(neighbours, "GROUP", 128)
    monkeypatch.setattr(neighbours, "improve", lambda *a: (sizes.append(len(a[1])), improve(*a)))
    found = neighbours.nearest_neighbours(profiles).select("own", "number").rows()
    exact = {(own, other) for own, _, other in exhaustive(profiles)}
    assert len(found) == len(set(found))
    assert len(exact & set(found)) > 0.9 * len(exact)
    assert max(sizes) <= 128


def test_identical_users_are_still_split_into_groups():
    same = np.full((1200, 1), STEPS, "f4")
    found = neighbours.nearest_neighbours(Profiles(sparse.csr_array(same), same))
    assert len(found) == 12_000
    assert found.filter(pl.col("own") == pl.col("number")).is_empty()


@pytest.mark.parametrize("seed", range(3))
def test_coarsening_a_large_graph_keeps_its_communities(seed, monkeypatch):
    profiles, truth = clustered(500, 5, seed)
    found = neighbours.nearest_neighbours(profiles)
    monkeypatch.setattr(communities, "MOST_EDGES", 1000)
    labels = communities.find_communities(found, 501)
    graph = nx.Graph(found.select("own", "number").rows())
    ours = [np.flatnonzero(labels == number).tolist() for number in range(1, labels.max() + 1)]
    best = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=1))
    assert nx.community.modularity(graph, ours) > best - 0.01
    assert sum(np.bincount(truth[members]).max() for members in ours) >= 490
    assert list(map(len, ours)) == sorted(map(len, ours), reverse=True)
    assert labels[500] is None
