"""The slow judge of sensitive terms, which the shipped one learns from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import torch
from spacy.vocab import Vocab
from torch import nn
from torch.nn import functional

from fieldmarks.tasks.screening.meaning import SUBJECTS

from .encoder import embed_once
from .screen_terms import PLAIN

HIDDEN, STEPS, BATCH = 384, 2000, 128
# Unlabelled terms in each batch, taken as plain. There are too many for it to memorise them.
UNLABELLED = 40
# Above 1, this pushes the teacher's chances towards 0 and 1.
SHARPNESS = 1.5


def describe(terms: list[str], vectors: Vocab, work: Path) -> torch.Tensor:
    """Each term's sentence embedding and mean word vector, in numbers of about unit size."""
    static = [np.mean([vectors.get_vector(word) for word in term.split()], 0) for term in terms]
    parts = map(torch.tensor, (embed_once(terms, work), np.stack(static)))
    return torch.cat([functional.normalize(part) * part.shape[1] ** 0.5 for part in parts], 1)


@dataclass(frozen=True)
class Teacher:
    network: nn.Module
    vectors: Vocab
    work: Path

    @classmethod
    def taught(
        cls, labels: pl.DataFrame, unlabelled: pl.Series, vectors: Vocab, work: Path
    ) -> Teacher:
        """`unlabelled` is a large sample of words and phrases, nearly all of which are plain."""
        labels = labels.filter(~pl.col("is_alone"))
        inputs, sample = (
            describe(terms.to_list(), vectors, work) for terms in (labels["term"], unlabelled)
        )
        classes = [PLAIN, *SUBJECTS]
        targets = torch.tensor([classes.index(subject) for subject in labels["subject"]])
        layers = [nn.Dropout(0.3), nn.Linear(inputs.shape[1], HIDDEN), nn.ReLU(), nn.Dropout(0.4)]
        network = nn.Sequential(*layers, nn.Linear(HIDDEN, len(classes)))
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-3, total_steps=STEPS)
        for _ in range(STEPS):
            chosen, others = (
                torch.randint(len(inputs), [BATCH]),
                torch.randint(len(sample), [UNLABELLED]),
            )
            logits = network(torch.cat([inputs[chosen], sample[others]]))
            optimiser.zero_grad()
            functional.cross_entropy(
                logits, functional.pad(targets[chosen], (0, UNLABELLED))
            ).backward()
            optimiser.step()
            schedule.step()
        return cls(network.eval(), vectors, work)

    @torch.no_grad()
    def rate(self, terms: pl.DataFrame) -> pl.DataFrame:
        """Add each `term`'s chance of being sensitive, and its likeliest subject if it is."""
        logits = self.network(describe(terms["term"].to_list(), self.vectors, self.work))
        odds = logits[:, 1:].logsumexp(1) - logits[:, 0]
        subjects = pl.Series(SUBJECTS).gather(logits[:, 1:].argmax(1).numpy())
        return terms.with_columns(subject=subjects, chance=(SHARPNESS * odds).sigmoid().numpy())
