"""How long the peers would take over a corpus.

Each gets every core, on a sample of users whose time is scaled up. Their start-up is not counted,
and they store nothing.
"""

import multiprocessing
import os
import time
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from multiprocessing.synchronize import Barrier
from pathlib import Path

import polars as pl

from .peers import default_size_tagger, peer_tags

# How many users each peer tags, and what it needs.
SAMPLES = {
    "plain recipe": (60, "stanza"),
    "YAKE": (600, "yake"),
    "pytextrank": (100, "en_core_web_sm"),
    "KeyBERT": (60, "keybert"),
}


def load(name: str, work: Path, tweets: list[str], loaded: Barrier) -> None:
    peer_tags(name, work, tweets)
    loaded.wait()


def time_peer(name: str, timelines: pl.Series, work: Path) -> float:
    sample, cores = timelines.sample(SAMPLES[name][0], seed=0).to_list(), os.cpu_count() or 1
    spawn = multiprocessing.get_context("spawn")
    loaded = spawn.Barrier(cores + 1)
    with spawn.Pool(cores, load, (name, work, sample[0][:9], loaded)) as pool:
        loaded.wait(timeout=600)
        start = time.perf_counter()
        pool.map(partial(peer_tags, name, work), sample, 1)
        return (time.perf_counter() - start) * len(timelines) / len(sample)


def time_peers(data: Path, corpus: Path, work: Path) -> Iterator[tuple[str, float]]:
    default_size_tagger(data, work)
    timelines = pl.read_parquet(corpus).group_by("author").agg("text").sort("author")["text"]
    for name, (_, module) in SAMPLES.items():
        if find_spec(module):
            yield name, time_peer(name, timelines, work)
        else:
            print(f"{name}: left out, because {module} is not installed")
