"""The default scorer of tags: word features, read in both directions by a small LSTM."""

import numpy as np
import torch
from torch import Tensor, nn

from ..spans.spans import Ints
from .features import BUCKETS, CONTEXT_WIDTH, Features, dense_width

SPELLING, WORD, MEMORY = 24, 96, 64
DROPOUT, FEATURE_DROPOUT, SPELLING_DROPOUT = 0.45, 0.15, 0.7


class WordNetwork(nn.Module):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.spelling = nn.EmbeddingBag(BUCKETS, SPELLING, mode="sum")
        nn.init.zeros_(self.spelling.weight)
        self.word = nn.Linear(dense_width() + SPELLING, WORD)
        self.context = nn.Linear(CONTEXT_WIDTH, WORD, bias=False)
        self.rightward, self.leftward = nn.LSTM(WORD, MEMORY), nn.LSTM(WORD, MEMORY)
        self.output = nn.Linear(WORD + 2 * MEMORY, tags)

    def forward(self, features: Features, sentences: Ints) -> Tensor:
        """A row of tag scores for each token of the sentences."""
        rows = torch.from_numpy(features.lattice.rows(sentences))
        if self.training:
            words = self.embed(features, features.word_of[rows])
        else:
            distinct, places = np.unique(features.word_of[rows].numpy(), return_inverse=True)
            words = self.embed(features, torch.from_numpy(distinct)).index_select(
                0, torch.from_numpy(places)
            )
        words = self.drop(torch.relu(words + self.context(features.context[rows])), DROPOUT)
        around = self.read(words, features.lattice.lengths[sentences])
        return self.output(torch.cat([words, self.drop(around, DROPOUT)], 1))

    def embed(self, features: Features, words: Tensor) -> Tensor:
        hashed = features.hashed[words]
        # Hiding spellings teaches the network to cope with names that it has never seen.
        shown = self.drop(torch.ones(hashed.shape), SPELLING_DROPOUT) if self.training else None
        spelling = self.spelling(hashed, per_sample_weights=shown)
        return self.word(
            torch.cat(
                [self.drop(features.dense.index_select(0, words), FEATURE_DROPOUT), spelling], 1
            )
        )

    def read(self, words: Tensor, lengths: Ints) -> Tensor:
        """Each direction gets its own padded copy, so that padding never precedes a token."""
        sentence = np.repeat(np.arange(len(lengths)), lengths)
        position = np.arange(len(words)) - (np.cumsum(lengths) - lengths)[sentence]
        states, longest = [], int(lengths.max())
        ways = (self.rightward, position), (self.leftward, lengths[sentence] - 1 - position)
        for lstm, step in ways:
            slots = torch.from_numpy(step * len(lengths) + sentence)
            padded = words.new_zeros(longest * len(lengths), WORD).index_copy_(0, slots, words)
            read = lstm(padded.view(longest, -1, WORD))[0]
            states.append(read.flatten(0, 1).index_select(0, slots))
        return torch.cat(states, 1)

    def drop(self, values: Tensor, rate: float) -> Tensor:
        # Several times faster on a CPU than nn.Dropout.
        return values * ((torch.rand_like(values) > rate) / (1 - rate)) if self.training else values

    def sizes(self, features: Features) -> Ints:
        """How long each sentence is to this network, so that like ones share a batch."""
        return features.lattice.lengths

    def rates(self) -> list[dict[str, object]]:
        """Parameter groups for the optimiser."""
        return [{"params": list(self.parameters()), "lr": 6e-3, "weight_decay": 0.05}]
