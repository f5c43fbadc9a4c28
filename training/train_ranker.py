"""Train the interests ranker: python -m training.train_ranker DATA WORK

It learns from model-labelled verdicts on tuning accounts. labels/verdicts.tsv keeps each under a
hash of the handle and the tag's key: whether it is right, and which main interests it covers.
labels/timelines.tsv has each account's number of main interests, and its top categories.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.numpy import save_file
from torch.nn.functional import binary_cross_entropy_with_logits

from fieldmarks.tasks.screening.screen import Screen
from fieldmarks.tasks.tagging.describing import Terms, describe_terms
from fieldmarks.tasks.tagging.interests import choose
from fieldmarks.tasks.tagging.ranker import DATA, Weights, rate
from fieldmarks.tasks.tagging.stems import score_stems
from fieldmarks.tasks.tagging.tokens import Tokens

from .category_data import LABELS, text_id
from .timelines import tuning_tokens

NETWORKS, HIDDEN, STEPS, FOLDS = 3, 16, 300, 5
PENALTY, BIAS_PENALTY = 0.0025, 0.00006
# A concept gets biases of its own once this many accounts have had it judged.
FEWEST_ACCOUNTS = 5


def read_labels(name: str) -> pl.DataFrame:
    return pl.read_csv(
        LABELS / name, separator="\t", schema_overrides={"item": pl.String, "covers": pl.String}
    )


def items(names: pl.Series) -> pl.Series:
    return pl.Series("item", [text_id(name.lower()) for name in names])


def described(tokens: Tokens) -> Terms:
    return describe_terms(tokens, score_stems(tokens), *tokens.meanings(Screen()))


def labelled_users(tokens: Tokens) -> pl.DataFrame:
    users = tokens.users.with_columns(items(tokens.users["handle"]))
    return users.join(read_labels("timelines.tsv"), on="item")


def with_verdicts(terms: Terms) -> pl.DataFrame:
    """node, user, concept_id, right and covers. The last two are null if it was not judged."""
    table = terms.table.select(
        "node", "user", "concept_id", items(terms.table["handle"] + " " + terms.table["key"])
    )
    return table.join(read_labels("verdicts.tsv"), on="item", how="left", maintain_order="left")


def fit(features: np.ndarray, judged: pl.DataFrame) -> tuple[Weights, pl.DataFrame]:
    """Several small networks, averaged into one, with the features' scaling folded in."""
    mean, spread = features.mean(0), np.maximum(features.std(0), 0.25)
    inputs = torch.tensor((features - mean) / spread, dtype=torch.float32)
    verdicts = judged.select("right", pl.col("covers").is_not_null()).cast(pl.Float32)
    targets = torch.tensor(verdicts.to_numpy()).expand(NETWORKS, -1, -1)
    counted = judged.drop_nulls("concept_id").group_by("concept_id").len().sort("concept_id")
    common = counted.filter(pl.col("len") >= FEWEST_ACCOUNTS).drop("len").with_row_index("row", 1)
    rows = judged.join(common, on="concept_id", how="left", maintain_order="left")["row"]
    places = torch.tensor(rows.fill_null(0).cast(pl.Int64).to_numpy())
    torch.manual_seed(0)
    size = inputs.shape[1]
    shapes = [(size, HIDDEN), (1, HIDDEN), (HIDDEN, 2), (size, 2), (1, 2)]
    weights = [(0.1 * torch.randn(NETWORKS, *shape)).requires_grad_() for shape in shapes]
    hidden, hidden_bias, out, direct, bias = weights
    own = torch.zeros(len(common), 2, requires_grad=True)
    optimiser = torch.optim.Adam([*weights, own], 0.02)
    for _ in range(STEPS):
        logits = (inputs @ hidden + hidden_bias).relu() @ out + inputs @ direct + bias
        logits = logits + torch.nn.functional.pad(own, (0, 0, 1, 0))[places]
        decay = sum(weight.square().sum() for weight in (hidden, out, direct)) / NETWORKS
        loss = binary_cross_entropy_with_logits(logits, targets)
        optimiser.zero_grad()
        (loss + PENALTY * decay + BIAS_PENALTY * own.square().sum()).backward()
        optimiser.step()
    w, b, o, d, c = (weight.detach().double().numpy() for weight in weights)
    wide, straight = np.hstack(list(w)) / spread[:, None], d.mean(0) / spread[:, None]
    folded = {
        "hidden": wide,
        "hidden_bias": b.ravel() - mean @ wide,
        "out": np.vstack(list(o)) / NETWORKS,
        "direct": straight,
        "bias": c.mean(0)[0] - mean @ straight,
    }
    biases = pl.DataFrame(own.detach().double().numpy().round(3), ["right", "main"], orient="row")
    return {k: np.ascontiguousarray(v) for k, v in folded.items()}, common.drop("row").hstack(
        biases
    )


def cross_validated(terms: Terms, table: pl.DataFrame) -> np.ndarray:
    """Each judged row's chances, from a ranker that never saw its user."""
    chances, judged = np.zeros((len(table), 2)), table.drop_nulls("right")
    for fold in range(FOLDS):
        is_own = pl.col("user") % FOLDS == fold
        own, rest = judged.filter(is_own), judged.filter(~is_own)
        ranker = fit(terms.features[rest["node"]], rest)
        chances[own["node"]] = rate(terms.features[own["node"]], own["concept_id"], *ranker)
    return chances


def report_tags(
    terms: Terms, table: pl.DataFrame, chances: np.ndarray, users: pl.DataFrame
) -> None:
    best = choose(terms, chances, 45).filter(pl.col("confidence") > 0).group_by("user").head(10)
    best = best.join(table.select("node", "right", "covers"), on="node")
    covered = pl.col("covers").str.split(" ").explode().drop_nulls().n_unique()
    scores = best.group_by("user").agg(
        pl.sum("right", "confidence"), tags=pl.len(), covered=covered
    )
    print(
        users.join(scores, on="user", how="left")
        .group_by(is_everyday=pl.col("handle").str.starts_with("pan1"))
        .agg(
            users=pl.len(),
            precision=pl.sum("right") / (10 * pl.len()),
            of_given=pl.sum("right") / pl.sum("tags"),
            confidence=pl.sum("confidence") / pl.sum("tags"),
            coverage=pl.sum("covered") / pl.sum("main"),
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    tokens = tuning_tokens(args.data, args.work)
    terms = described(tokens)
    table = with_verdicts(terms)
    judged = table.drop_nulls("right")
    users = labelled_users(tokens)
    print(f"{len(judged):,} judged tags of {len(users)} users")
    report_tags(terms, table, cross_validated(terms, table), users)
    weights, biases = fit(terms.features[judged["node"]], judged)
    save_file(weights, DATA / "ranker.safetensors")
    biases.write_csv(DATA / "concept_biases.csv")


if __name__ == "__main__":
    main()
