"""Forward-backward, Viterbi and the loss, against sums over every path."""

from itertools import product

import numpy as np
import pytest
import torch
from scipy.special import logsumexp

from fieldmarks.tasks.ner.recogniser import Recogniser
from fieldmarks.tasks.spans.lattice import Lattice
from fieldmarks.tasks.spans.spans import TagSet, spans_of

TAGS = TagSet(["A", "B"])
LENGTHS = [3, 0, 1, 4, 2]


def path_scores(scores, transitions):
    paths = list(product(range(len(TAGS)), repeat=len(scores)))
    steps = [zip((-1, *path), path, scores, strict=False) for path in paths]
    return paths, [
        sum(row[tag] + transitions[before, tag] for before, tag, row in x) for x in steps
    ]


@pytest.mark.parametrize("seed", range(5))
def test_marginals_and_best_paths_match_enumeration(seed):
    rng, lattice = np.random.default_rng(seed), Lattice(LENGTHS)
    scores = 3 * rng.normal(size=(sum(LENGTHS), len(TAGS)))
    transitions = rng.normal(size=TAGS.allowed().shape) + TAGS.allowed()
    posterior = lattice.posterior(scores, transitions)
    marginals, entities = (
        lattice.split(posterior.marginals),
        lattice.entities(posterior.marginals, TAGS),
    )
    for number, rows in enumerate(lattice.split(scores)):
        paths, totals = path_scores(rows, transitions)
        assert posterior.log_partition[number] == pytest.approx(logsumexp(totals))
        expected = np.zeros_like(rows)
        for path, total in zip(paths, totals, strict=True):
            expected[range(len(path)), path] += np.exp(total - logsumexp(totals))
        assert marginals[number] == pytest.approx(expected)
        best = paths[np.argmax(path_scores(expected, TAGS.allowed())[1])]
        assert [x.span for x in entities[number]] == spans_of(TAGS.tags[tag] for tag in best)


def test_the_loss_and_its_gradient_are_the_weighted_likelihood():
    torch.manual_seed(0)
    model, lattice, weights = Recogniser(TAGS.labels), Lattice([2, 3]), np.array([0.2, 1.5])
    learned = torch.nn.init.normal_(model.learned_transitions)
    scores, evidence = torch.randn(5, len(TAGS), requires_grad=True), torch.rand(5, len(TAGS)).log()
    transitions = learned + torch.from_numpy(TAGS.allowed())

    def log_sum(rows):
        return torch.stack(path_scores(rows, transitions)[1]).logsumexp(0)

    parts = zip(weights, scores.split([2, 3]), evidence.split([2, 3]), strict=True)
    expected = sum(weight * (log_sum(own) - log_sum(own + told)) for weight, own, told in parts)
    value, surrogate = model.loss(scores, lattice, evidence.numpy(), weights)
    assert value == pytest.approx(expected.item(), rel=1e-5)
    gradients = (torch.autograd.grad(loss, [scores, learned]) for loss in (surrogate, expected))
    torch.testing.assert_close(*gradients)
