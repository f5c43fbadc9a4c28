"""Train the category classifier: python -m training.train_categories DATA WORK

A teacher learns the labelled and invented tweets from their embeddings and the concepts that
they name, and then rates the unlabelled ones. The shipped network learns from all of them.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.numpy import save
from scipy.sparse import csr_array
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, embedding_bag, normalize

from fieldmarks.tasks.concepts.aliases import bare
from fieldmarks.tasks.concepts.classifier import LARGEST, inputs
from fieldmarks.tasks.concepts.knowledge import load_knowledge, numbered_categories
from fieldmarks.tasks.concepts.matching import Texts
from fieldmarks.tasks.concepts.table import DATA
from fieldmarks.tasks.ner.encoder import BFLOAT16
from fieldmarks.tasks.text.language import unigrams

from .category_data import all_tweets, for_encoder
from .encoder import QUICK_ENCODER, embed_once

LEAST_ZIPF, LEAST_ACCOUNTS = 26, 5
TEACHER_HIDDEN, TEACHER_STEPS, TEACHERS = 768, 4000, 2
VECTOR_SIZE, HIDDEN, STEPS, BATCH = 96, 192, 12_000, 384
# How often labelled tweets are drawn, against unlabelled ones, and the labels' share of a target.
LABELLED_WEIGHT, LABEL_SHARE = 2.0, 0.5
WORD_DROPOUT = 0.1
# One labelled tweet in this many is kept back, to check on.
CHECKED = 20


def targets_of(labels: pl.Series) -> torch.Tensor:
    rows = labels.to_frame("category").with_row_index().explode("category")
    cells = rows.join(numbered_categories(), on="category")
    targets = np.zeros((len(labels), len(numbered_categories())), "f4")
    for level in ("sub", "top"):
        targets[cells["index"], cells[level]] = 1
    return torch.tensor(targets)


def vocabulary(tweets: pl.DataFrame) -> pl.DataFrame:
    """Common English words, invented tweets' words, and what five or more accounts write."""
    author = pl.coalesce("author", pl.int_range(pl.len()).cast(pl.String))
    emoji = pl.col("marks").str.extract_all(r"\p{Extended_Pictographic}")
    words = pl.col("words").str.split(" ").list.eval(bare(pl.element()))
    uses = tweets.select("is_real", author, word=pl.concat_list(words, emoji)).explode("word")
    shared = uses.group_by("word").agg(
        keep=(pl.col("author").n_unique() >= LEAST_ACCOUNTS) | ~pl.col("is_real").all()
    )
    common = unigrams().filter(pl.col("zipf") >= LEAST_ZIPF).select(bare(pl.col("word")))
    both = pl.concat([shared.filter("keep").select("word"), common])
    return (
        both.filter(~pl.col("word").str.contains(r"^\d*$"))
        .unique()
        .sort("word")
        .with_row_index("row")
    )


def optimise(
    model: nn.Module, loss: Callable[[], torch.Tensor], steps: int, rate: float, decay: float
) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()
    model.eval()


def teach(features: torch.Tensor, targets: torch.Tensor, known: torch.Tensor) -> torch.Tensor:
    """A teacher's chances for every tweet, after learning the `known` ones."""
    layers = [
        nn.Dropout(0.25),
        nn.Linear(features.shape[1], TEACHER_HIDDEN),
        nn.GELU(),
        nn.Dropout(0.3),
    ]
    model = nn.Sequential(*layers, nn.Linear(TEACHER_HIDDEN, targets.shape[1]))
    model[-1].bias.data = targets[known].mean(0).clip(1e-4).logit()

    def loss() -> torch.Tensor:
        batch = known[torch.randint(len(known), [128])]
        return (
            binary_cross_entropy_with_logits(model(features[batch]), targets[batch])
            * targets.shape[1]
        )

    optimise(model, loss, TEACHER_STEPS, 1.5e-3, 0.1)
    with torch.no_grad():
        return torch.cat([model(part).sigmoid() for part in features.split(10_000)])


class Student(nn.Module):
    """A word's vector is made from its embedding, so rare words learn from common ones."""

    def __init__(self, embedded: torch.Tensor, width: int, outputs: int) -> None:
        super().__init__()
        self.embedded = nn.functional.pad(embedded, (0, 0, 0, width - len(embedded)))
        self.shared = nn.Sequential(
            nn.Linear(embedded.shape[1], 256), nn.GELU(), nn.Linear(256, VECTOR_SIZE)
        )
        self.hidden, self.out = nn.Linear(VECTOR_SIZE, HIDDEN), nn.Linear(HIDDEN, outputs)
        # Optimised apart, since each step touches few rows.
        self.own = torch.zeros(width, VECTOR_SIZE, requires_grad=True)

    def vectors(self, rows: torch.Tensor) -> torch.Tensor:
        return self.shared(self.embedded[rows]) + nn.functional.embedding(
            rows, self.own, sparse=True
        )

    def pooled(self, counts: csr_array, scale: np.ndarray) -> torch.Tensor:
        rows, places = torch.tensor(counts.indices).long().unique(return_inverse=True)
        weights = nn.functional.dropout(torch.tensor(counts.data), WORD_DROPOUT, self.training)
        offsets = torch.tensor(counts.indptr[:-1]).long()
        sums = embedding_bag(
            places, self.vectors(rows), offsets, mode="sum", per_sample_weights=weights
        )
        return sums * torch.tensor(scale)

    def forward(self, counts: csr_array, scale: np.ndarray) -> torch.Tensor:
        return self.out(self.hidden(self.pooled(counts, scale)).relu())


def distil(
    student: Student,
    counts: csr_array,
    scale: np.ndarray,
    targets: torch.Tensor,
    weights: torch.Tensor,
) -> None:
    student.out.bias.data = targets.mean(0).clip(1e-4).logit()
    sparse = torch.optim.SparseAdam([student.own], 4e-3)
    batches = iter(
        torch.multinomial(weights, STEPS * BATCH, replacement=True).numpy().reshape(STEPS, -1)
    )

    def loss() -> torch.Tensor:
        sparse.step()
        sparse.zero_grad()
        batch = next(batches)
        with torch.autocast("cpu", enabled=BFLOAT16):
            logits = student(counts[batch], scale[batch])
        return binary_cross_entropy_with_logits(logits.float(), targets[batch]) * targets.shape[1]

    optimise(student, loss, STEPS, 4e-3, 0.02)


def whole(values: torch.Tensor, step: torch.Tensor) -> np.ndarray:
    return (values / step).round().clip(-127, 127).to(torch.int8).contiguous().numpy()


@torch.no_grad()
def export(student: Student, words: pl.DataFrame, counts: csr_array, scale: np.ndarray) -> None:
    """As 8-bit numbers. Each layer's input is scaled so that a sample's largest is LARGEST."""
    vectors, pooled = student.vectors(torch.arange(len(student.own))), student.pooled(counts, scale)
    vector_step, pooled_step = vectors.abs().max() / 127, pooled.abs().max() / LARGEST
    hidden_step = student.hidden(pooled).max() / LARGEST
    first, second = student.hidden.weight.T, student.out.weight.T
    first_step, second_step = first.abs().amax(0) / 127, second.abs().amax(0) / 127
    table = whole(vectors, vector_step)
    steps = {
        "input_step": (vector_step / pooled_step)[None],
        "hidden_step": pooled_step * first_step / hidden_step,
        "hidden_bias": student.hidden.bias / hidden_step,
        "out_step": hidden_step * second_step,
        "out_bias": student.out.bias.data,
    }
    weights = {
        "hints": table[len(words) :],
        "hidden": whole(first, first_step),
        "out": whole(second, second_step),
    }
    (DATA / "classifier.safetensors").write_bytes(
        save(weights | {k: v.numpy() for k, v in steps.items()})
    )
    stored = words.select("word", vector=pl.Series(table[: len(words)]))
    stored.write_parquet(DATA / "category_words.parquet", compression_level=19)


def report(name: str, chances: torch.Tensor, truth: torch.Tensor) -> None:
    is_top = torch.tensor(
        numbered_categories().select(pl.col("sub") == pl.col("top")).to_numpy()[:, 0]
    )
    for level, columns in (("top", is_top), ("lower", ~is_top)):
        real, scores = truth[:, columns] > 0, []
        for threshold in (0.3, 0.4, 0.5):
            said = chances[:, columns] >= threshold
            scores.append(
                f"{200 * (said & real).sum() / (said.sum() + real.sum()):.1f} at {threshold}"
            )
        print(f"{name}, micro-F1 on {level} categories: {', '.join(scores)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    torch.manual_seed(0)
    tweets = all_tweets(args.data)
    texts, words = Texts.of(tweets), vocabulary(tweets)
    counts, scale = inputs(texts, load_knowledge().find(texts), words)
    labels, is_labelled = targets_of(tweets["labels"]), torch.tensor(tweets["labels"].is_not_null())
    is_checked = (
        is_labelled & torch.tensor(tweets["is_real"]) & (torch.arange(len(tweets)) % CHECKED == 0)
    )
    is_known = is_labelled & ~is_checked
    embedded = torch.tensor(embed_once(for_encoder(tweets["text"]), args.work, QUICK_ENCODER))
    hints = torch.tensor(counts[:, len(words) :].toarray()).sqrt()
    described = torch.tensor(embed_once(words["word"].to_list(), args.work))
    described = (described - described.mean(0)) / described.std()
    by_words = normalize(torch.tensor(counts[:, : len(words)] @ described.numpy()))
    features = torch.cat([*(x * x.shape[1] ** 0.5 for x in (embedded, by_words / 2)), 5 * hints], 1)
    chances = (
        sum(teach(features, labels, is_known.nonzero()[:, 0]) for _ in range(TEACHERS)) / TEACHERS
    )
    report("The teacher", chances[is_checked], labels[is_checked])
    targets = torch.where(is_known[:, None], chances.lerp(labels, LABEL_SHARE), chances)
    student = Student(described, counts.shape[1], targets.shape[1])
    distil(
        student, counts, scale, targets, torch.where(is_known, LABELLED_WEIGHT, 1.0) * ~is_checked
    )
    checked = is_checked.nonzero()[:, 0].numpy()
    report("The student", student(counts[checked], scale[checked]).sigmoid(), labels[checked])
    export(student, words, counts[::7], scale[::7])


if __name__ == "__main__":
    main()
