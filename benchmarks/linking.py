"""How many users of a pseudonymous export can be linked: python -m benchmarks.linking DATA WORK

The attacker knows who is in the corpus, tags a random half of the same tweets in a workspace of
their own, and matches its users to the pseudonyms by everything that the export holds.
"""

import argparse
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment

from fieldmarks.tasks.reports.pseudonyms import pseudonym, secret_key
from fieldmarks.tasks.screening.keys import tag_key
from fieldmarks.tasks.workspace import Workspace
from tests.serving import FIELDMARKS

from .measure import fresh

# The attacker keeps more tags than the export does, so as to know a user's lesser interests too.
ATTACKER_TOP = 40
# How fast a tag's weight falls with its rank. Every value is tried, and the best attack counts.
DECAYS, COMMUNITY_WEIGHTS = (0.0, 0.03, 0.1, 0.2), (0.0, 0.05, 0.15, 0.4)


def export(command: str, tweets: Path, folder: Path, tag: list[str], more: list[str]) -> Path:
    for arguments in (["tag", tweets, *tag], ["export", "--out", folder / "out", *more]):
        subprocess.run(
            [command, "--workspace", folder, *arguments], check=True, capture_output=True
        )
    return folder / "out"


def read_tags(folder: Path) -> pl.DataFrame:
    tags = pl.read_parquet(folder / "user_tags.parquet")
    rank = pl.col("rank") if "rank" in tags.columns else pl.lit(1)
    return tags.select("user_id", rank=rank, item=pl.col("method") + tag_key(pl.col("tag")))


def weighted(tags: pl.DataFrame, users: pl.Series, items: pl.Series, decay: float) -> np.ndarray:
    """A row per user and a column per item. `users` and `items` are sorted."""
    tags = tags.filter(pl.col("item").is_in(items.implode()))
    matrix = np.zeros((len(users), len(items)), np.float32)
    places = users.search_sorted(tags["user_id"]), items.search_sorted(tags["item"])
    matrix[places] = np.exp(-decay * tags["rank"].to_numpy())
    return matrix


def cosines(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """With rare items counting for more."""
    rarity = np.sqrt(np.log(len(ours) / (ours > 0).sum(0)))
    ours, theirs = (side * rarity for side in (ours, theirs))
    ours, theirs = (m / (np.linalg.norm(m, axis=1, keepdims=True) + 1e-9) for m in (ours, theirs))
    return ours @ theirs.T


def community_fit(likeness: np.ndarray, ours: pl.Series, theirs: pl.Series) -> np.ndarray:
    """How well each pair's communities correspond, going by a first matching."""
    ours, theirs = (side.fill_null(0).to_numpy() for side in (ours, theirs))
    rows, columns = linear_sum_assignment(likeness, maximize=True)
    together = np.zeros((ours.max() + 1, theirs.max() + 1))
    np.add.at(together, (ours[rows], theirs[columns]), 1)
    return (together / (together.sum(0) + 1))[np.ix_(ours, theirs)]


def linked(veiled: Path, known: Path, key: bytes) -> tuple[int, int]:
    """How many users the best one-to-one matching gets right, and how many there are."""
    ours, theirs = (pl.read_parquet(f / "users.parquet").sort("user_id") for f in (veiled, known))
    truth = np.array([pseudonym(user_id, key) for user_id in theirs["user_id"]])
    our_tags, their_tags = read_tags(veiled), read_tags(known)
    items, best = our_tags["item"].unique().sort(), 0
    for decay, weight in product(DECAYS, COMMUNITY_WEIGHTS):
        likeness = cosines(
            weighted(our_tags, ours["user_id"], items, decay),
            weighted(their_tags, theirs["user_id"], items, decay),
        )
        likeness += weight * community_fit(likeness, ours["community"], theirs["community"])
        rows, columns = linear_sum_assignment(likeness, maximize=True)
        best = max(best, (ours["user_id"].to_numpy()[rows] == truth[columns]).sum())
    return best, len(ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--command", default=FIELDMARKS, help="another release's `fieldmarks`")
    args = parser.parse_args()
    posts, work = args.data / "timelines/posts.parquet", fresh(args.work / "linking")
    work.mkdir(parents=True)
    pl.read_parquet(posts).sample(fraction=0.5, seed=0).write_parquet(half := work / "half.parquet")
    veiled = export(args.command, posts, work / "owner", [], ["--pseudonyms"])
    known = export(args.command, half, work / "attacker", ["--top", str(ATTACKER_TOP)], [])
    right, users = linked(veiled, known, secret_key(Workspace(work / "owner")))
    tags = read_tags(veiled)
    print(f"{len(tags):,} tags of {tags['user_id'].n_unique()} users are exported")
    print(f"{right} of {users} users are linked ({right / users:.1%})")


if __name__ == "__main__":
    main()
