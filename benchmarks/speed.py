"""Time every feature through every interface: python -m benchmarks.speed DATA WORK

The large inputs are made from a new seed each time. Everything takes about an hour on two cores,
and 30 GB of disk under WORK.
"""

import argparse
import os
import platform
import secrets
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from fieldmarks.tasks.core.processes import process_count
from fieldmarks.tasks.core.settings import Settings
from tests.corpus import EXAMPLES
from tests.serving import serve

from .corpus import PAPER_TWEETS, PAPER_USERS, write_corpus
from .features import Input, time_features
from .measure import Cost, fieldmarks, fresh, timed, typical
from .peer_speed import time_peers
from .scale import describe_stages, poster_estimate

PARTS = ["start", "api", "peers", "scale", "small", "large"]
EMPTY_FLOW = "from prefect import flow\nflow(lambda: None, name='empty')()"
API_CALLS = """import fieldmarks, polars, sys, timeit
frame = (polars.read_csv if sys.argv[1].endswith("csv") else polars.read_parquet)(sys.argv[1])
for _ in range(int(sys.argv[2])):
    print(timeit.timeit(lambda: fieldmarks.tag(frame), "gc.enable()", number=1), file=sys.stderr)"""
# Users, and tweets each.
EXTREMES = {"One user": (1, 200_000), "A million users": (1_000_000, 2)}


def empty_flow(work: Path, address: str = "") -> float:
    """Seconds for a flow that does nothing, on the given server or on Prefect's temporary one."""
    settings = [f"PREFECT_HOME={work / 'prefect'}", "PREFECT_SERVER_ANALYTICS_ENABLED=false"]
    settings += ["DO_NOT_TRACK=1", *([f"PREFECT_API_URL={address}/api"] if address else [])]
    return timed("env", *settings, sys.executable, "-c", EMPTY_FLOW).seconds


def time_start(work: Path) -> None:
    def tag_examples() -> float:
        for name in ("results.duckdb", "private/warehouse.duckdb"):
            (workspace / name).unlink(missing_ok=True)
        return fieldmarks(workspace, "tag", EXAMPLES).seconds

    def compare(name: str, address: str = "") -> None:
        ours, empty = typical(tag_examples), typical(partial(empty_flow, work, address))
        print(f"Examples, {name}: {ours:.2f} s, {ours / empty:.2f} × an empty flow's {empty:.2f}")

    workspace = fresh(work / "examples")
    empty_flow(work)  # The first one also creates Prefect's database.
    compare("no server")
    with serve(workspace) as served:
        time.sleep(5)  # Let the worker finish starting.
        compare("served", served.url)


def time_api(corpus: Path) -> None:
    def python(code: str, *arguments: object) -> Cost:
        return timed(sys.executable, "-c", code, *arguments)

    stanza = typical(lambda: python("import stanza").seconds)
    first = typical(lambda: python(API_CALLS, EXAMPLES, 1).seconds)
    later = median(float(line) for _, line in python(API_CALLS, EXAMPLES, 6).said[1:])
    print(f"Examples in Python: {first:.2f} s, {first / stanza:.2f} × importing Stanza")
    print(f"Later calls: {later:.2f} s. Paper scale: {python(API_CALLS, corpus, 1)}")


def time_tagging(name: str, corpus: Path, work: Path) -> Cost:
    cost = fieldmarks(fresh(work / "tagged"), "tag", corpus)
    print(f"{name}: {cost} ({describe_stages(cost)})")
    return cost


def time_scale(data: Path, work: Path, seed: int, paper: Cost) -> None:
    corpus = partial(write_corpus, data, work / "scaled.parquet", seed=seed + 1)
    for name, shape in EXTREMES.items():
        time_tagging(name, corpus(*shape), work)
    tenfold = time_tagging("Ten times paper scale", corpus(10 * PAPER_USERS, PAPER_TWEETS), work)
    print(f"That is {tenfold.seconds / paper.seconds:.1f} × paper scale's time")
    tweets, stored = 10 * PAPER_USERS * PAPER_TWEETS, (work / "tagged/results.duckdb").stat()
    print(poster_estimate(tenfold, tweets, process_count(Settings()), stored.st_size))
    fresh(work / "tagged")


def inputs(data: Path, corpus: Path) -> dict[str, Input]:
    rodrigues = data / "crowd/rodrigues"
    return {
        "small": Input(
            EXAMPLES, EXAMPLES.with_name("crowd_labels.csv"), data / "ner/tweebank-ner/dev.bio", 1
        ),
        "large": Input(corpus, rodrigues / "answers.conll", data / "ner/btc/btc.train", 100),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "work"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    data, work = args.data, args.work
    work.mkdir(parents=True, exist_ok=True)
    gigabytes = psutil.virtual_memory().total / 1e9
    print(f"{platform.platform()}, {os.cpu_count()} cores, {gigabytes:.0f} GB; seed {args.seed}")
    corpus = write_corpus(data, work / "paper.parquet", PAPER_USERS, PAPER_TWEETS, args.seed)
    if "start" in args.only:
        time_start(work)
    if {"api", "peers", "scale"} & set(args.only):
        paper = time_tagging("Paper scale", corpus, work)
    if "api" in args.only:
        time_api(corpus)
    if "peers" in args.only:
        for name, spent in time_peers(data, corpus, work):
            print(f"{name}: {spent:,.0f} s, {spent / paper.seconds:.1f} × ours")
    if "scale" in args.only:
        time_scale(data, work, args.seed, paper)
    for size, given in inputs(data, corpus).items():
        if size not in args.only:
            continue
        for feature, interface, spent in time_features(given, work / size):
            print(f"{size:6}{interface:11}{spent:9.3f} s  {feature}", flush=True)


if __name__ == "__main__":
    main()
