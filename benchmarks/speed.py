"""Time tagging through each interface: python -m benchmarks.speed DATA CORPUS.parquet WORK

CORPUS has the columns post_id, author, created_at and text. Peers get every core too, on a sample
of users whose time is scaled up to the corpus; their start-up is not counted, and ours is.
"""

import argparse
import multiprocessing
import os
import shutil
import sys
import time
import timeit
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import httpx
import polars as pl

from .measure import fieldmarks, serving, timed
from .peers import default_size_tagger, peer_tags

EXAMPLES = Path(__file__).parents[1] / "examples/tweets.csv"
# How many users each peer tags, and what it needs.
SAMPLES = {
    "plain recipe": (24, "stanza"),
    "YAKE": (200, "yake"),
    "pytextrank": (40, "en_core_web_sm"),
    "KeyBERT": (16, "keybert"),
}
EMPTY_FLOW = "from prefect import flow\nflow(lambda: None, name='empty')()"


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def typical(work: Path, *arguments: object) -> float:
    return median(fieldmarks(work, *arguments).seconds for _ in range(3))


def empty_flow(work: Path, address: str = "") -> float:
    """Seconds for a flow that does nothing, on the given server or a temporary one."""
    settings = [f"PREFECT_HOME={work / 'prefect'}", "PREFECT_SERVER_ANALYTICS_ENABLED=false"]
    settings += ["DO_NOT_TRACK=1", *([f"PREFECT_API_URL={address}/api"] if address else [])]
    return median(
        timed("env", *settings, sys.executable, "-c", EMPTY_FLOW).seconds for _ in range(3)
    )


def deployment(address: str, name: str, **parameters: object) -> float:
    """Seconds from triggering a deployment to its end."""
    with httpx.Client(base_url=f"{address}/api") as api:
        found = next(d for d in api.post("deployments/filter").json() if d["name"] == name)
        start = time.perf_counter()
        run = api.post(
            f"deployments/{found['id']}/create_flow_run", json={"parameters": parameters}
        )
        while (
            state := api.get(f"flow_runs/{run.json()['id']}").json()["state_type"]
        ) != "COMPLETED":
            assert state not in ("FAILED", "CRASHED"), state
            time.sleep(0.2)
    return time.perf_counter() - start


def time_examples(work: Path) -> None:
    alone = median(fieldmarks(fresh(work / "small"), "tag", EXAMPLES).seconds for _ in range(3))
    print(f"examples, no server: {alone:.2f} s; an empty flow: {empty_flow(work):.2f} s")
    with serving(small := fresh(work / "small")) as address:

        def emptied() -> Path:
            for name in ("results.duckdb", "private/warehouse.duckdb"):
                (small / name).unlink(missing_ok=True)
            return small

        served = median(fieldmarks(emptied(), "tag", EXAMPLES).seconds for _ in range(3))
        print(f"examples, served: {served:.2f} s; an empty flow: {empty_flow(work, address):.2f} s")
        emptied()
        print(f"examples, deployment: {deployment(address, 'tag', files=[str(EXAMPLES)]):.2f} s")


def time_corpus(corpus: Path, work: Path) -> float:
    tweets = pl.read_parquet(corpus)
    extra = tweets.sample(fraction=0.01, seed=0).with_columns(
        post_id="9" + pl.col("post_id"), text=pl.col("text") + " again"
    )
    # Dealt out in turn, so that every user gets some.
    users = tweets["author"].unique().sort()
    extra = extra.with_columns(
        author=users.gather(pl.int_range(len(extra), eager=True) % len(users))
    )
    extra.write_parquet(work / "extra.parquet")
    del tweets
    full = fieldmarks(large := fresh(work / "large"), "tag", corpus, echo=True)
    print(f"{len(users):,} users, no server: {full}")
    print(f"show: {typical(large, 'show', users[0]):.2f} s")
    commonest = "SELECT tag, count(*) FROM user_tags GROUP BY 1 ORDER BY 2 DESC LIMIT 9"
    print(f"sql: {typical(large, 'sql', commonest):.2f} s")
    with serving(large) as address:
        print(f"nothing new: {typical(large, 'tag', corpus):.2f} s; ", end="")
        print(f"an empty flow: {empty_flow(work, address):.2f} s")
        print(f"1% more: {fieldmarks(large, 'tag', work / 'extra.parquet', echo=True)}")
    return full.seconds


def time_interests(corpus: Path, work: Path) -> float:
    """Seconds that the interests method adds to a run, scaled up from one shard on one thread."""
    from fieldmarks.tasks.ranking.shard import interest_tags
    from fieldmarks.tasks.ranking.stems import score_stems
    from fieldmarks.tasks.ranking.tokens import read_tokens
    from fieldmarks.tasks.recipe import load_recipe
    from fieldmarks.tasks.settings import Settings
    from fieldmarks.tasks.warehouse.shards import TWEETS_PER_SHARD
    from fieldmarks.tasks.workspace import Workspace
    from training.timelines import analysed

    tweets, workspace = pl.read_parquet(corpus), Workspace(fresh(work / "one-shard"))
    sample = tweets.sort("author").head(TWEETS_PER_SHARD)
    tokens = read_tokens(analysed({"sample": sample}, workspace))
    rank = partial(interest_tags, tokens, score_stems(tokens), load_recipe(workspace, Settings()))
    seconds = median(timeit.repeat(rank, timer=time.process_time, repeat=3, number=1))
    return seconds * len(tweets) / len(sample) / (os.cpu_count() or 1)


def time_peer(name: str, corpus: Path, work: Path) -> float:
    timelines = pl.read_parquet(corpus).group_by("author").agg("text").sort("author")["text"]
    sample, cores = timelines.sample(SAMPLES[name][0], seed=0).to_list(), os.cpu_count() or 1
    tag = partial(peer_tags, name, work)
    with multiprocessing.get_context("spawn").Pool(cores, tag, (sample[0][:5],)) as pool:
        pool.map(time.sleep, [1] * 2 * cores, 1)  # Wait until every process has loaded.
        start = time.perf_counter()
        pool.map(tag, sample, 1)
        return (time.perf_counter() - start) * len(timelines) / len(sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "corpus", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", default=["examples", "corpus", "interests", "peers"])
    args = parser.parse_args()
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    if "examples" in args.only:
        time_examples(work)
    ours = time_corpus(args.corpus, work) if "corpus" in args.only else None
    if "interests" in args.only:
        print(f"of which the interests method: {time_interests(args.corpus, work):.1f} s")
    if "peers" in args.only:
        default_size_tagger(args.data, work)
        for name in (name for name, (_, module) in SAMPLES.items() if find_spec(module)):
            seconds = time_peer(name, args.corpus, work)
            print(
                f"{name}: {seconds:,.0f} s" + (f", {seconds / ours:.1f} times ours" if ours else "")
            )


if __name__ == "__main__":
    main()
