"""The shipped Stanza tagger's network, run over many tweets at once.

Stanza encodes every token afresh. Here each distinct word passes through the character LSTM and
the first layer's input weights once, which leaves one small integer product per token and
direction. Rounding to integers changes about one tag in a thousand from `stanza.Pipeline`'s.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import linear

from .coded import Coded
from .quantised import STEPS, Linear, quantise
from .stanza_model import UNK_ID, PosModel

# Sequences at once. On a CPU, a batch's gates should stay in the second-level cache.
BATCHES = {"cuda": 8192, "cpu": 384}
ATTENTION_STEPS = 1024
WORD_LSTM = "taggerlstm.lstm.0.lstm"


class Lstm:
    """One direction of an LSTM whose inputs are rows of a precomputed table.

    tanh(x) = 2 sigmoid(2x) - 1. With the cell and its gate doubled, sigmoids serve throughout.
    """

    def __init__(self, weights: dict[str, Tensor], name: str, start: str, direction: int) -> None:
        def weight(kind: str) -> Tensor:
            value = weights[f"{name}.{kind}_l0{'_reverse' * direction}"].clone()
            value.chunk(4)[2].mul_(2)
            return value

        self.inward = weight("weight_ih"), weight("bias_ih") + weight("bias_hh")
        self.recurrent = Linear(weight("weight_hh"))
        self.first_input = linear(weights[f"{start}_h_init"][direction], weight("weight_hh"))
        self.first_cell = 2 * weights[f"{start}_c_init"][direction]

    def run(self, table: Tensor, ids: Tensor) -> Tensor:
        """States, in steps of 1 / STEPS, for `ids`: a row per step and a column per sequence."""
        cell = self.first_cell.repeat(ids.shape[1], 1)
        states = table.new_empty(*ids.shape, cell.shape[1], dtype=torch.int8)
        gates, hidden = table.new_empty(len(cell), table.shape[1]), torch.empty_like(cell)
        admit, forget, fresh, emit = gates.chunk(4, 1)
        half, scale, previous = table.new_tensor(0.5), table.new_tensor(2 * STEPS), None
        for step, state in zip(ids, states, strict=True):
            torch.index_select(table, 0, step, out=gates)
            if previous is None:
                gates.add_(self.first_input)
            else:
                self.recurrent.add_to(gates, previous)
            gates.sigmoid_()
            cell.mul_(forget).addcmul_(admit, fresh.sub_(half), value=4)
            torch.sigmoid(cell, out=hidden).sub_(half).mul_(emit).mul_(scale).round_()
            previous = state.copy_(hidden)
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
    def __init__(self, path: Path, device: str) -> None:
        self.device = torch.device(device)
        self.batch = BATCHES[device]
        loaded = PosModel(path, self.device)
        self.weights = weights = loaded.model.state_dict()
        self.vectors = linear(weights["pretrained_emb.weight"], weights["trans_pretrained.weight"])
        self.frequent_words, self.pretrained_words = loaded.vocab["word"], loaded.pretrain.vocab
        self.labels = pl.Series(loaded.vocab["upos"].unmap(range(len(loaded.vocab["upos"]))))
        letters = [letter for letter in loaded.vocab["char"] if len(letter) == 1]
        self.letter_ids = np.full(sys.maxunicode + 1, UNK_ID)
        self.letter_ids[[*map(ord, letters)]] = loaded.vocab["char"].map(letters)
        self.speller = Lstm(weights, "charmodel.charlstm.lstm", "charmodel.charlstm", 0)
        self.letters = linear(weights["charmodel.char_emb.weight"], *self.speller.inward)
        self.readers = [Lstm(weights, WORD_LSTM, "taggerlstm", way) for way in (0, 1)]

    def layer(self, name: str) -> Linear:
        return Linear(self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def tensor(self, values: np.ndarray | list[int]) -> Tensor:
        return torch.as_tensor(values, dtype=torch.int64, device=self.device)

    def spellings(self, words: list[str]) -> Tensor:
        """The character LSTM's states, summed with attention."""
        letters = self.letter_ids[np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)]
        attend = self.layer("charmodel.char_attn")
        summed = self.letters.new_zeros(len(words), len(attend.whole))
        for rows, positions in equal_lengths(np.cumsum([0, *map(len, words)]), self.batch):
            states = self.speller.run(self.letters, self.tensor(letters[positions])).float()
            scores = (states @ attend.whole.float()).mul_(attend.state_step)
            # Whole numbers again, so that the sum is exact.
            attention = scores.double().sigmoid_().mul_(ATTENTION_STEPS).round_().float()
            summed[self.tensor(rows)] = states.mul_(attention).sum(0)
        return summed.div_(ATTENTION_STEPS * STEPS)

    def word_vectors(self, words: list[str]) -> Tensor:
        """What the tagger knows of each word before it reads any context."""
        lower = [word.lower() for word in words]
        frequent = self.tensor(self.frequent_words.map(lower))
        pretrained = self.tensor(self.pretrained_words.map(lower))
        parts = [
            self.weights["word_emb.weight"].index_select(0, frequent),
            self.vectors.index_select(0, pretrained),
            self.layer("trans_char")(*quantise(self.spellings(words))),
        ]
        return torch.cat(parts, 1)

    def word_tables(self, words: list[str]) -> list[Tensor]:
        """Each word's input to the two LSTMs, and its share of the hidden layer that skips them."""
        ahead, back = (Linear(*reader.inward) for reader in self.readers)
        gate, highway = self.layer("taggerlstm.gate.0"), self.layer("taggerlstm.highway.0")
        hidden = self.layer("upos_hid")
        tables = [self.letters.new_empty(len(words), len(to.step)) for to in (ahead, back, hidden)]
        pieces = (rows.split(2 * self.batch) for rows in (self.word_vectors(words), *tables))
        for vectors, to_ahead, to_back, skipped in zip(*pieces, strict=True):
            inputs = quantise(vectors)
            to_ahead.copy_(ahead(*inputs))
            to_back.copy_(back(*inputs))
            tanh = highway(*inputs).mul_(2).sigmoid_().mul_(2).sub_(1)
            skipped.copy_(hidden(*quantise(tanh.mul_(gate(*inputs).sigmoid_()))))
        return tables

    @torch.inference_mode()
    def tag_words(self, rows: Coded) -> Coded:
        ahead_table, back_table, skipped = self.word_tables(rows.vocabulary.to_list())
        ahead, back = self.readers
        hidden = self.layer("upos_hid")
        classify = self.weights["upos_clf.weight"], self.weights["upos_clf.bias"]
        tags = np.zeros(len(rows.ids), np.int32)
        for _, positions in equal_lengths(rows.offsets, self.batch):
            ids = self.tensor(rows.ids[positions])
            both = [ahead.run(ahead_table, ids), back.run(back_table, ids.flip(0)).flip(0)]
            totals = skipped.index_select(0, ids.flatten())
            hidden.add_to(totals, torch.cat(both, 2).flatten(0, 1))
            tags[positions.ravel()] = linear(totals.relu_(), *classify).cpu().numpy().argmax(1)
        return Coded(self.labels, tags, rows.offsets)
