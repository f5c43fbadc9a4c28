"""A linear-chain CRF (Lafferty, McCallum and Pereira) whose tag scores come from a network."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..spans.lattice import Entity, Lattice
from ..spans.spans import Floats, Ints, Span, TagSet
from .encoder import EncoderNetwork
from .features import Features, featurise
from .network import WordNetwork

Tokens = Sequence[Sequence[str]]
# F1 is best when a span is marked at somewhat less than even odds.
LEAN = 1.5


def batches(order: Ints, lengths: Ints, tokens: int) -> list[Ints]:
    """Cut sentences into runs of about `tokens` tokens. Empty sentences are left out."""
    order = order[lengths[order] > 0]
    full = np.diff(np.cumsum(lengths[order]) // tokens) != 0
    # A document stays apart from tweets, which would all be padded to its length.
    longer = np.diff(np.log2(lengths[order].clip(128)).astype(int)) != 0
    cuts = np.flatnonzero(full | longer) + 1
    return np.split(order, cuts) if len(order) else []


class Recogniser(nn.Module):
    def __init__(self, labels: Sequence[str], encoder: str | None = None) -> None:
        super().__init__()
        self.tags = TagSet(labels)
        size = len(self.tags)
        self.network = EncoderNetwork(size, encoder) if encoder else WordNetwork(size)
        self.learned_transitions = nn.Parameter(torch.zeros(size + 1, size))
        self.eval()

    def transitions(self) -> Floats:
        return self.learned_transitions.detach().numpy() + self.tags.allowed()

    def marginals(self, sentences: Tokens) -> list[Floats]:
        """For each sentence, the probability of each of `tags.tags` at each token."""
        features = featurise(sentences)
        return features.lattice.split(self._marginals(features))

    def entities(self, sentences: Tokens) -> list[list[Entity]]:
        """For each sentence, spans of tokens with their confidence."""
        features = featurise(sentences)
        return features.lattice.entities(self._marginals(features), self.tags, LEAN)

    def predict(self, sentences: Tokens) -> list[list[Span]]:
        return [[entity.span for entity in found] for found in self.entities(sentences)]

    @torch.inference_mode()
    def _marginals(self, features: Features) -> Floats:
        lengths = features.lattice.lengths
        scores = np.empty((lengths.sum(), len(self.tags)), np.float32)
        size = 600 if isinstance(self.network, EncoderNetwork) else 10_000
        order = np.argsort(self.network.sizes(features), kind="stable")
        for batch in batches(order, lengths, size):
            scores[features.lattice.rows(batch)] = self.network(features, batch).numpy()
        return features.lattice.posterior(scores, self.transitions()).marginals

    def loss(
        self, scores: Tensor, lattice: Lattice, evidence: Floats, weights: Floats
    ) -> tuple[float, Tensor]:
        """Σ weight · -log P(evidence | sentence), and a tensor with the same gradient.

        `evidence` holds the log-likelihood of each tag at each token. The gradient is the
        model's expected counts less those given the evidence, which forward-backward gives
        several times faster than autograd would.
        """
        own, transitions = scores.detach().numpy(), self.transitions()
        free = lattice.posterior(own, transitions, weights)
        told = lattice.posterior(own + evidence, transitions, weights)
        tags = (free.marginals - told.marginals) * weights[lattice.sentence, None]
        pairs = free.pairs - told.pairs
        surrogate = (scores * torch.from_numpy(tags).float()).sum()
        surrogate += (self.learned_transitions * torch.from_numpy(pairs).float()).sum()
        return float(weights @ (free.log_partition - told.log_partition)), surrogate
