"""The shipped Stanza tagger's network, run over many tweets at once.

Stanza encodes every token afresh. Here each distinct word passes through the character LSTM and
the first layer's input weights once, which leaves one small matrix product per token and
direction. The tags are those of `stanza.Pipeline`.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import linear

from .coded import Coded
from .lists import DATA

UNKNOWN = 1  # Stanza's id for what a vocabulary lacks.
WORD_LSTM = "taggerlstm.lstm.0.lstm"


class Lstm:
    """One direction of an LSTM whose inputs are rows of a precomputed table."""

    def __init__(self, weights: dict[str, Tensor], name: str, start: str, direction: int) -> None:
        def weight(kind: str) -> Tensor:
            value = weights[f"{name}.{kind}_l0{'_reverse' * direction}"].clone()
            # tanh(x) = 2 sigmoid(2x) - 1, so one sigmoid serves all four gates.
            value.chunk(4)[2].mul_(2)
            return value

        self.inward, self.bias = weight("weight_ih"), weight("bias_ih") + weight("bias_hh")
        self.recurrent = weight("weight_hh").T.contiguous()
        self.start = weights[f"{start}_h_init"][direction], weights[f"{start}_c_init"][direction]

    def table(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.inward, self.bias)

    def run(self, table: Tensor, ids: Tensor) -> Tensor:
        """The states for `ids`, which has a row per step and a column per sequence."""
        hidden, cell = (state.repeat(ids.shape[1], 1) for state in self.start)
        states = table.new_empty(*ids.shape, hidden.shape[1])
        gates = table.new_empty(ids.shape[1], table.shape[1])
        admit, forget, fresh, emit = gates.chunk(4, 1)
        for step, state in zip(ids, states, strict=True):
            torch.index_select(table, 0, step, out=gates).addmm_(hidden, self.recurrent).sigmoid_()
            cell.mul_(forget).addcmul_(admit, fresh, value=2).sub_(admit)
            hidden = torch.mul(cell, 2, out=state).sigmoid_().mul_(2).sub_(1).mul_(emit)
        return states


def equal_lengths(offsets: np.ndarray, size: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of equally long sequences: their indexes, and their positions as step by sequence."""
    lengths = np.diff(offsets)
    order = np.argsort(lengths, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        for first in range(0, len(group), size):
            rows = group[first : first + size]
            if lengths[rows[0]]:
                yield rows, offsets[rows] + np.arange(lengths[rows[0]])[:, None]


class CompactTagger:
    def __init__(self) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # On a CPU, a batch's gates should stay in the second-level cache.
        self.batch = 8192 if self.device.type == "cuda" else 384
        saved = torch.load(DATA / "tagger.pt", self.device, weights_only=True)
        vectors = torch.load(DATA / "vectors.pt", self.device, weights_only=True)
        self.weights, self.vectors = saved["model"], vectors["emb"]
        self.word_ids = saved["vocab"]["word"]["_unit2id"]
        self.vector_ids = vectors["vocab"]["_unit2id"]
        self.labels = pl.Series(saved["vocab"]["upos"]["_id2unit"])
        self.letter_ids = np.full(0x110000, UNKNOWN)
        for letter, index in saved["vocab"]["char"]["_unit2id"].items():
            if len(letter) == 1:
                self.letter_ids[ord(letter)] = index
        self.speller = Lstm(self.weights, "charmodel.charlstm.lstm", "charmodel.charlstm", 0)
        self.readers = [Lstm(self.weights, WORD_LSTM, "taggerlstm", way) for way in (0, 1)]

    def layer(self, name: str, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def tensor(self, values: np.ndarray | list[int]) -> Tensor:
        return torch.as_tensor(values, dtype=torch.int64, device=self.device)

    def spellings(self, words: list[str]) -> Tensor:
        """The character LSTM's states, summed with attention."""
        letters = self.letter_ids[np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)]
        table = self.speller.table(self.weights["charmodel.char_emb.weight"])
        summed = table.new_zeros(len(words), len(self.speller.recurrent))
        for rows, positions in equal_lengths(np.cumsum([0, *map(len, words)]), self.batch):
            states = self.speller.run(table, self.tensor(letters[positions]))
            attention = self.layer("charmodel.char_attn", states).sigmoid_()
            summed[self.tensor(rows)] = states.mul_(attention).sum(0)
        return summed

    @torch.no_grad()
    def word_vectors(self, words: list[str]) -> Tensor:
        """What the tagger knows of each word before it reads any context."""
        lower = [word.lower() for word in words]
        frequent = self.tensor([self.word_ids.get(word, UNKNOWN) for word in lower])
        pretrained = self.tensor([self.vector_ids.get(word, UNKNOWN) for word in lower])
        parts = [
            self.weights["word_emb.weight"][frequent],
            self.layer("trans_pretrained", self.vectors[pretrained]),
            self.layer("trans_char", self.spellings(words)),
        ]
        return torch.cat(parts, 1)

    def highway(self, inputs: Tensor) -> Tensor:
        """The share of the hidden layer that skips the LSTM, and so depends on the word alone."""
        gate = self.layer("taggerlstm.gate.0", inputs).sigmoid_()
        return self.layer("upos_hid", self.layer("taggerlstm.highway.0", inputs).tanh_().mul_(gate))

    @torch.no_grad()
    def tag_words(self, rows: Coded) -> Coded:
        inputs = self.word_vectors(rows.vocabulary.to_list())
        ahead, back = self.readers
        ahead_table, back_table = ahead.table(inputs), back.table(inputs)
        skipped = self.highway(inputs)
        ahead_out, back_out = self.weights["upos_hid.weight"].T.contiguous().chunk(2)
        tags = np.zeros(len(rows.ids), np.int32)
        for _, positions in equal_lengths(rows.offsets, self.batch):
            ids = self.tensor(rows.ids[positions])
            hidden = skipped.index_select(0, ids.flatten())
            hidden.addmm_(ahead.run(ahead_table, ids).flatten(0, 1), ahead_out)
            hidden.addmm_(back.run(back_table, ids.flip(0)).flip(0).flatten(0, 1), back_out)
            scores = self.layer("upos_clf", hidden.relu_()).cpu().numpy()
            tags[positions.ravel()] = scores.argmax(1)
        return Coded(self.labels, tags, rows.offsets)
