"""WORKER-AGREE, as on the poster of Murnane, Finin and Keller."""

import networkx as nx
import numpy as np
from scipy import sparse

from .graph import Overlap

TOLERANCE, MOST_ROUNDS = 1e-10, 5000


def span_similarity(overlap: Overlap) -> float:
    """F1 between two workers' spans. Two empty answers are no evidence of agreement."""
    return overlap.matched / max(overlap.marked, 1)


def token_similarity(overlap: Overlap) -> float:
    return overlap.same_tokens / max(overlap.tokens, 1)


def worker_agree(graph: nx.Graph, *, by_token: bool = False) -> dict[str, float]:
    """Scale the similarity matrix's columns to sum to 1, and iterate x = normalise(A·x) from 1/√n.

    Our choices: a worker's similarity to themself is 1, so no column is empty and the iteration
    cannot oscillate; workers who share no item have similarity 0; the norm is Euclidean.
    """
    similarity = token_similarity if by_token else span_similarity
    number = {worker: i for i, worker in enumerate(graph)}
    edges = ((number[a], number[b], similarity(x)) for a, b, x in graph.edges(data="overlap"))
    rows, columns, values = np.fromiter(edges, (float, 3)).T
    half = sparse.csr_array((values, (rows.astype(int), columns.astype(int))), (len(graph),) * 2)
    matrix = half + half.T + sparse.eye_array(len(graph))
    matrix = matrix @ sparse.diags_array(1 / matrix.sum(0))
    scores = np.full(len(graph), len(graph) ** -0.5)
    for _ in range(MOST_ROUNDS):
        previous, scores = scores, matrix @ scores
        scores /= np.linalg.norm(scores)
        if np.linalg.norm(scores - previous) < TOLERANCE:
            break
    return dict(zip(graph, scores.tolist(), strict=True))
