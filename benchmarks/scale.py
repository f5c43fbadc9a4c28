"""The cost of each stage of a tagging run, and what follows from it for a cluster."""

import time
import timeit
from functools import partial
from itertools import pairwise
from pathlib import Path

import polars as pl

from fieldmarks.tasks.core.settings import Settings
from fieldmarks.tasks.tagging.queries import TWEETS_PER_SHARD
from fieldmarks.tasks.tagging.recipe import load_recipe
from fieldmarks.tasks.tagging.shard import interest_tags
from fieldmarks.tasks.tagging.stems import score_stems
from fieldmarks.tasks.tagging.tokens import read_tokens
from fieldmarks.tasks.workspace import Workspace
from training.timelines import analysed

from .measure import Cost, fresh

# Each stage, and how the line of progress that opens it starts.
STAGES = {
    "start": "Starting Prefect",
    "import": "Importing",
    "split": "Looking for",
    "shards": "Tagging",
    "store": "Storing tokens",
    "audiences": "Finding similar",
    "publish": "Publishing",
}
POSTER_TWEETS = 150_000_000
WORKERS = (16, 64, 256)


def stage_seconds(cost: Cost) -> dict[str, float]:
    opened = [next(t for t, line in cost.said if line.startswith(s)) for s in STAGES.values()]
    spans = pairwise([0, *opened[1:], cost.seconds])
    return {stage: end - start for stage, (start, end) in zip(STAGES, spans, strict=True)}


def describe_stages(cost: Cost) -> str:
    return ", ".join(f"{stage} {spent:.1f}" for stage, spent in stage_seconds(cost).items())


def interests_cpu_seconds(corpus: Path, work: Path) -> float:
    """What the interests method adds to the shards, scaled up from one."""
    tweets, workspace = pl.read_parquet(corpus), Workspace(fresh(work / "one-shard"))
    tokens = read_tokens(analysed({"sample": tweets.head(TWEETS_PER_SHARD)}, workspace))
    rank = partial(
        interest_tags, tokens, score_stems(tokens), load_recipe(workspace.root, Settings())
    )
    laps = timeit.repeat(rank, timer=time.process_time, repeat=3, number=1)
    return sorted(laps)[1] * len(tweets) / TWEETS_PER_SHARD


def poster_estimate(cost: Cost, tweets: int, processes: int, stored_bytes: int) -> str:
    """Every stage but the start grows with the tweets, and only the shards spread."""
    growth = POSTER_TWEETS / tweets
    minutes = {stage: spent * growth / 60 for stage, spent in stage_seconds(cost).items()}
    del minutes["start"]
    spread = minutes.pop("shards") * processes
    alone = sum(minutes.values())
    return "\n".join(
        [
            f"Estimate for {POSTER_TWEETS:,} tweets, in minutes:",
            f"  shards, on one core: {spread:.0f}",
            "  on the flow's machine: " + ", ".join(f"{s} {m:.1f}" for s, m in minutes.items()),
            "  in all: " + ", ".join(f"{alone + spread / n:.0f} on {n} workers" for n in WORKERS),
            f"  results.duckdb: {stored_bytes * growth / 1e9:.0f} GB",
        ]
    )
