"""The network of tasks/screening/meaning.py in torch, with the layers behind its vectors."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from fieldmarks.tasks.screening.meaning import NOTHING, REACH, SUBJECTS, UNKNOWN, VECTOR_STEPS

INPUTS, WIDE, VECTOR_SIZE, HIDDEN = 512, 320, 40, 256
STEPS, BATCH, RATE = 14_000, 384, 2e-3
# How often a neighbour is hidden as an unknown word.
MASKED = 0.02
# Of naming the subject, and of keeping cues low, which saves arithmetic when the network is used.
SUBJECT_WEIGHT, CUE_WEIGHT = 0.5, 0.02


@dataclass(frozen=True)
class Examples:
    """Term i has the windows from `offsets[i]` to `offsets[i + 1]`, and is sensitive if any is."""

    window: np.ndarray
    offsets: np.ndarray
    chances: np.ndarray
    subjects: np.ndarray

    def draw(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Some terms' windows, how many each has, and their chances and subjects."""
        chosen = rng.integers(len(self.chances), size=count)
        starts, ends = self.offsets[chosen], self.offsets[chosen + 1]
        places = np.concatenate([np.arange(*span) for span in zip(starts, ends, strict=True)])
        return self.window[places], ends - starts, self.chances[chosen], self.subjects[chosen]


class Reader(nn.Module):
    def __init__(self, described: torch.Tensor) -> None:
        super().__init__()
        self.described = described
        self.encode = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(described.shape[1], WIDE),
            nn.ReLU(),
            nn.Dropout(0.1),
            nn.Linear(WIDE, 1 + VECTOR_SIZE),
        )
        self.special = nn.Parameter(torch.zeros(UNKNOWN + 1, 1 + VECTOR_SIZE))
        self.hidden = nn.Linear((2 * REACH + 1) * VECTOR_SIZE, HIDDEN)
        self.out = nn.Linear(HIDDEN, 1 + len(SUBJECTS))

    def words(self, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Each row's cue and vector."""
        is_word = rows > UNKNOWN
        special = self.special[rows.clamp(max=UNKNOWN)]
        encoded = torch.where(is_word[:, None], self.encode(self.described[rows]), special)
        return encoded[:, 0].sigmoid() * is_word, encoded[:, 1:].tanh()

    def forward(self, window: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Each window's chance, its subjects' logits, and its middle word's cue."""
        rows, places = window.unique(return_inverse=True)
        cues, vectors = self.words(rows)
        inputs = functional.dropout(vectors[places].flatten(1), 0.05, self.training)
        logits, cue = self.out(self.hidden(inputs).relu()), cues[places[:, REACH]]
        return cue * logits[:, 0].sigmoid(), logits[:, 1:], cue

    @torch.no_grad()
    def chances(self, window: np.ndarray) -> np.ndarray:
        return torch.cat([self(part)[0] for part in torch.tensor(window).split(20_000)]).numpy()

    @torch.no_grad()
    def export(self) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
        """The words' cues in percent, their vectors in steps, and the last two layers."""
        cues, vectors = self.words(torch.arange(len(self.described)))
        weights = {}
        for name, layer in (("hidden", self.hidden), ("out", self.out)):
            weights |= {
                name: layer.weight.T.contiguous().numpy(),
                f"{name}_bias": layer.bias.numpy(),
            }
        steps = (vectors * VECTOR_STEPS).round().to(torch.int8)
        return (cues * 100).round().to(torch.uint8).numpy(), steps.numpy(), weights


def batch_loss(reader: Reader, drawn: list[tuple[np.ndarray, ...]]) -> torch.Tensor:
    parts = (torch.tensor(np.concatenate(part)) for part in zip(*drawn, strict=True))
    window, sizes, chances, subjects = parts
    is_masked = (torch.rand(window.shape) < MASKED) & (window != NOTHING)
    is_masked[:, REACH] = False
    chance, logits, cue = reader(window.masked_fill(is_masked, UNKNOWN))
    term = torch.repeat_interleave(sizes)
    best = torch.zeros(len(sizes)).scatter_reduce(0, term, chance, "amax")
    loss = functional.binary_cross_entropy(best.clamp(1e-5, 1 - 1e-5), chances.float())
    misnamed = functional.cross_entropy(logits, subjects[term], reduction="none")
    misnamed = misnamed * chance.detach() * chances[term]
    return loss + SUBJECT_WEIGHT * misnamed.mean() + CUE_WEIGHT * cue.mean()


def principal(described: torch.Tensor) -> torch.Tensor:
    centred = described - described.mean(0)
    return centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -INPUTS:]


def fit(described: torch.Tensor, sources: list[tuple[Examples, float]]) -> Reader:
    """`described` has a row for each word, and each source comes with its share of a batch."""
    reader, rng = Reader(principal(described)), np.random.default_rng(0)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, STEPS, pct_start=0.1)
    for _ in range(STEPS):
        drawn = [examples.draw(round(BATCH * share), rng) for examples, share in sources]
        optimiser.zero_grad()
        batch_loss(reader, drawn).backward()
        optimiser.step()
        schedule.step()
    return reader.eval()
