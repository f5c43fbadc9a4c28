"""Communities in the graph of similar users, by Louvain's method (Blondel and others, 2008)."""

import networkx as nx
import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# networkx gets a graph of at most this many edges. A larger one is coarsened first.
MOST_EDGES = 30_000


def coarsen(links: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """Join each node to the one that adds most modularity. Gives their groups and the new graph.

    Links within a group stay, as a loop, so modularity means the same on both graphs.
    """
    count = links.shape[0]
    rows = np.repeat(np.arange(count, dtype="i4"), np.diff(links.indptr))
    # Less what chance would give, or the largest group would swallow all that touch it.
    strength = links.sum(axis=1)
    pull = links.data - strength[rows] * strength[links.indices] / strength.sum()
    pull[rows == links.indices] = -np.inf
    strongest = np.full(count, -np.inf, pull.dtype)
    np.maximum.at(strongest, rows, pull)
    tied = np.flatnonzero(pull == strongest[rows])
    chosen = tied[np.unique(rows[tied], return_index=True)[1]]
    joins = (np.ones(len(chosen)), (rows[chosen], links.indices[chosen]))
    size, group = connected_components(sparse.csr_array(joins, shape=links.shape), directed=False)
    cells = (links.data, (group[rows], group[links.indices]))
    return group, sparse.csr_array(cells, shape=(size, size))


def between_nodes(links: sparse.csr_array) -> np.ndarray:
    """How many other nodes each is linked to."""
    return np.diff(links.indptr) - (links.diagonal() > 0)


def louvain(links: sparse.csr_array) -> np.ndarray:
    """A label for each node. One without links to others keeps its own."""
    labels, linked = np.arange(links.shape[0]), np.flatnonzero(between_nodes(links))
    among = links[linked][:, linked].astype("f8")
    # networkx counts a loop twice, and `links` already holds both directions.
    graph = nx.from_scipy_sparse_array(among - sparse.diags_array(among.diagonal() / 2))
    for members in nx.community.louvain_communities(graph, seed=0, threshold=1e-4):
        labels[linked[list(members)]] = linked[min(members)]
    return labels


def find_communities(neighbours: pl.DataFrame, count: int) -> pl.Series:
    """Each of `count` users' community, from 1 for the largest. Null for a user left alone."""
    places = neighbours["own"].to_numpy(), neighbours["number"].to_numpy()
    links = sparse.csr_array((neighbours["similarity"].to_numpy(), places), shape=(count, count))
    links, node = links + links.T, np.arange(count)
    while between_nodes(links).sum() > 2 * MOST_EDGES:
        group, links = coarsen(links)
        node = group[node]
    labels = pl.DataFrame({"label": louvain(links)[node] if links.nnz else node})
    order = pl.struct(size=-pl.len().cast(pl.Int64).over("label"), label="label")
    is_shared = pl.col("label").is_duplicated()
    return labels.select(community=pl.when(is_shared).then(order.rank("dense"))).to_series()
