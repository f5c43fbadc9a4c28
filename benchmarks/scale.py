"""The cost of each stage of a tagging run, and what follows from it for a cluster."""

from itertools import pairwise

from .measure import Cost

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
