"""Train the interests ranker: python -m training.train_ranker DATA WORK [STUDY ...]

It learns from labels/verdicts.tsv: blind, model-labelled verdicts on tuning accounts' terms, each
stored under a hash of the handle and the term. The filled sheet of each STUDY (a folder from
`fieldmarks judge`) is added to that file first.
"""

import argparse
import hashlib
import json
from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.numpy import save_file

from fieldmarks.tasks.judging.sheets import read_sheet
from fieldmarks.tasks.judging.study import KEY
from fieldmarks.tasks.screening.keys import tag_keys
from fieldmarks.tasks.tagging.interests import Terms, choose, confidence, describe_terms
from fieldmarks.tasks.tagging.lexicon import DATA
from fieldmarks.tasks.tagging.stems import score_stems

from .corpora import is_held_out
from .timelines import tuning_tokens

VERDICTS = Path(__file__).with_name("labels") / "verdicts.tsv"
NETWORKS, HIDDEN, STEPS, FOLDS = 3, 12, 400, 5
PENALTY = 0.004


def item_id(handle: str, key: str) -> str:
    return hashlib.sha256(f"{handle.lower()} {key}".encode()).hexdigest()[:12]


def read_verdicts(studies: list[Path]) -> dict[str, int]:
    verdicts = dict(
        pl.read_csv(
            VERDICTS, separator="\t", schema={"item": pl.String, "right": pl.Int8}
        ).iter_rows()
    )
    for study in studies:
        items = json.loads((study / KEY).read_text(encoding="utf-8"))["items"]
        keys = tag_keys([item["tag"] for item in items])
        for item, key, right in zip(
            items, keys, read_sheet(study / "sheet.csv", items), strict=True
        ):
            if not (np.isnan(right) or is_held_out(item["handle"])):
                verdicts[item_id(item["handle"], key)] = int(right)
    table = pl.DataFrame(sorted(verdicts.items()), schema=["item", "right"], orient="row")
    table.write_csv(VERDICTS, separator="\t")
    return verdicts


def fit(features: np.ndarray, right: np.ndarray) -> dict[str, np.ndarray]:
    """Several small networks, averaged into one, with the features' scaling folded in."""
    mean, spread = features.mean(0), features.std(0) + 1e-6
    inputs = torch.tensor((features - mean) / spread, dtype=torch.float32)
    targets = torch.tensor(right, dtype=torch.float32).expand(NETWORKS, -1)
    torch.manual_seed(0)
    size = inputs.shape[1]
    shapes = [(size, HIDDEN), (1, HIDDEN), (HIDDEN, 1), (size, 1), (1, 1)]
    weights = [(0.1 * torch.randn(NETWORKS, *shape)).requires_grad_() for shape in shapes]
    hidden, hidden_bias, out, direct, bias = weights
    optimiser = torch.optim.Adam(weights, 0.02)
    for _ in range(STEPS):
        logits = (inputs @ hidden + hidden_bias).relu() @ out + inputs @ direct + bias
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits[..., 0], targets)
        decay = sum(weight.square().sum() for weight in (hidden, out, direct)) / NETWORKS
        optimiser.zero_grad()
        (loss + PENALTY * decay).backward()
        optimiser.step()
    w, b, o, d, c = (weight.detach().double().numpy() for weight in weights)
    wide, straight = np.hstack(list(w)) / spread[:, None], d.mean(0)[:, 0] / spread
    return {
        "hidden": np.ascontiguousarray(wide),
        "hidden_bias": b.ravel() - mean @ wide,
        "out": o.ravel() / NETWORKS,
        "direct": straight,
        "bias": np.array([c.mean() - mean @ straight]),
    }


def cross_validate(terms: Terms, features: np.ndarray, right: np.ndarray) -> None:
    """Print precision at 1 and 10 among judged terms, each user scored by a model without them."""
    folds, scores = terms.table["user"].to_numpy() % FOLDS, np.zeros(len(right))
    judged = ~np.isnan(right)
    for fold in range(FOLDS):
        rest, own = judged & (folds != fold), judged & (folds == fold)
        scores[own] = confidence(features[own], fit(features[rest], right[rest]))
    best = choose(terms, scores, 45).filter(pl.col("score") > 0)
    best = best.with_columns(right=right[best["node"]], rank=pl.int_range(pl.len()).over("user"))
    for depth in (1, 10):
        print(f"precision at {depth}: {best.filter(pl.col('rank') < depth)['right'].mean():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("studies", nargs="*", type=Path)
    args = parser.parse_args()
    verdicts = read_verdicts(args.studies)
    tokens = tuning_tokens(args.data, args.work)
    terms = describe_terms(tokens, score_stems(tokens), {})
    pairs = terms.table.select("handle", "key").iter_rows()
    right = np.array([verdicts.get(item_id(*pair), np.nan) for pair in pairs])
    features, judged = terms.features, ~np.isnan(right)
    print(f"{judged.sum():,} judged terms of {terms.table['user'].filter(judged).n_unique()} users")
    cross_validate(terms, features, right)
    save_file(fit(features[judged], right[judged]), DATA / "ranker.safetensors")


if __name__ == "__main__":
    main()
