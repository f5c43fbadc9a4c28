"""Set up the blind study of held-out users: python -m benchmarks.tag_quality DATA WORK READER

READER is a folder with a reader's tags.csv (handle, rank, tag) for the users to be judged. Their
tags are pooled with the peers' in WORK/study, ready for judges and benchmarks/tag_scores.py. It
also checks that a user tagged alone gets the same interests, and how interests settle over time.
"""

import argparse
import shutil
import subprocess
from pathlib import Path

import polars as pl

from fieldmarks.tasks.core.settings import Settings
from fieldmarks.tasks.tagging.recipe import load_recipe
from fieldmarks.tasks.tagging.shard import rank_users
from fieldmarks.tasks.workspace import Workspace
from tests.serving import FIELDMARKS
from training.corpora import read_timelines
from training.timelines import analysed_timelines

from .measure import fieldmarks
from .peers import peer_tags


def interests(tweets: pl.DataFrame, workspace: Workspace) -> pl.DataFrame:
    tags = rank_users(tweets, load_recipe(workspace.root, Settings()))["tags"]
    return tags.filter(pl.col("method") == "interests").drop_nulls("rank").sort("user_id", "rank")


def compare_alone(analysed: pl.DataFrame, handles: list[str], workspace: Workspace) -> None:
    together = interests(analysed, workspace)
    alone = [interests(analysed.filter(handle=handle), workspace) for handle in handles]
    same = sum(
        a.equals(together.filter(pl.col("user_id").is_in(a["user_id"].implode()))) for a in alone
    )
    print(f"The same interests when tagged alone: {same} of {len(handles)} users")


def settle(analysed: pl.DataFrame, workspace: Workspace) -> None:
    """For users with 175 usable tweets: their first n against all 175."""
    used = analysed.filter(status="used").filter(pl.len().over("user_id") >= 175)
    order = used.sort("created_at", "tweet_id").with_columns(
        n=pl.int_range(pl.len()).over("user_id")
    )
    final = interests(order.filter(pl.col("n") < 175), workspace)
    print(f"{used['user_id'].n_unique()} users; tweets, tags, confidence, share in the final ten")
    for count in (10, 25, 50, 75, 100, 150, 175):
        tags = interests(order.filter(pl.col("n") < count), workspace)
        kept = len(tags.join(final, on=["user_id", "key"])) / len(tags)
        per_user = len(tags) / used["user_id"].n_unique()
        print(f"{count:4} {per_user:5.1f} {tags['confidence'].mean():5.2f} {kept:5.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("reader", type=Path)
    parser.add_argument("--others", type=Path, nargs="*", default=[], help="more tags to pool")
    args = parser.parse_args()
    analysed = analysed_timelines(args.data, args.work, held_out=True)
    workspace = Workspace(args.work.resolve() / "held-out")
    fieldmarks(workspace.root, "tag")
    handles = pl.read_csv(args.reader / "tags.csv")["handle"].unique().sort().to_list()
    tweets = pl.concat(
        read_timelines(args.data, name, held_out=True).select("author", "text")
        for name in ("posts", "everyday")
    )
    files = [args.work / f"{name}.csv" for name in ("YAKE", "KeyBERT")]
    for path in files:
        rows = [
            (handle, rank, tag)
            for handle in handles
            for rank, tag in enumerate(
                peer_tags(path.stem, args.work, tweets.filter(author=handle)["text"].to_list()), 1
            )
        ]
        pl.DataFrame(rows, schema=["handle", "rank", "tag"], orient="row").write_csv(path)
    files += [shutil.copy(args.reader / "tags.csv", args.work / "reader.csv"), *args.others]
    study = ["judge", "sample", args.work / "study", "--users", str(len(handles)), "--tags", *files]
    subprocess.run(
        [FIELDMARKS, "--workspace", workspace.root, *study, "--handles", *handles], check=True
    )
    compare_alone(analysed, handles, workspace)
    settle(analysed, workspace)


if __name__ == "__main__":
    main()
