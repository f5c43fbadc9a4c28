"""Kill runs at random moments under a reader: python -m benchmarks.kills DATA WORK

Tweets arrive in batches. Each run is killed with SIGKILL at a random moment, and after every fifth
batch one runs to its end, so that there is always work to interrupt and results to replace.
"""

import argparse
import multiprocessing
import random
import shutil
import subprocess
import time
from multiprocessing.synchronize import Event
from pathlib import Path

import duckdb
import polars as pl
import psutil

from tests.corpus import RESULT_TABLES
from tests.serving import FIELDMARKS, serve

from .corpus import PAPER_TWEETS, write_corpus
from .measure import fieldmarks

USERS = 632
# A whole run leaves every tweet with a status, and IDF in step with the counts.
IS_WHOLE = """SELECT (SELECT count(*) FROM tweets) = (SELECT count(*) FROM tweet_status)
    AND (SELECT sum(user_count) FROM idf) = (SELECT count(*) FROM user_stems)
    AND (SELECT count(DISTINCT method) FROM user_tags) = 3"""


def keep_reading(results: Path, stop: Event) -> None:
    good = bad = 0
    while not stop.wait(0.1):
        try:
            with duckdb.connect(results, read_only=True) as db:
                is_whole = db.execute(IS_WHOLE).fetchall() == [(True,)]
        except duckdb.Error:
            is_whole = False
        good, bad = good + is_whole, bad + (not is_whole)
    print(f"reads: {good} good, {bad} bad")


def digests(workspace: Path) -> list[object]:
    with duckdb.connect(workspace / "results.duckdb", read_only=True) as db:
        tables = ["tweets", *RESULT_TABLES]
        return [db.execute(f"SELECT sum(hash(t)) FROM {name} t").fetchall() for name in tables]


def kill_during(workspace: Path, file: Path, seconds: float) -> int | None:
    """How many processes outlived the kill, or None if the run had ended before it."""
    command = [FIELDMARKS, "tag", str(file), "--workspace", str(workspace), "--shards", "4"]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    time.sleep(seconds)
    if process.poll() is not None:
        return None
    children = process.children(recursive=True)
    process.kill()
    process.wait()
    _, alive = psutil.wait_procs(children, timeout=5)
    return sum(child.status() != psutil.STATUS_ZOMBIE for child in alive)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--kills", type=int, default=30)
    args = parser.parse_args()
    killed, clean = args.work / "killed", args.work / "clean"
    for folder in (killed, clean):
        shutil.rmtree(folder, ignore_errors=True)
    args.work.mkdir(parents=True, exist_ok=True)
    corpus = write_corpus(args.data, args.work / "corpus.parquet", USERS, PAPER_TWEETS, seed=0)
    tweets = pl.read_parquet(corpus).sample(fraction=1, shuffle=True, seed=0)
    batches = tweets.iter_slices(len(tweets) // (2 * args.kills))
    files: list[Path] = []

    def next_file() -> Path:
        files.append(args.work / f"batch{len(files)}.parquet")
        next(batches).write_parquet(files[-1])
        return files[-1]

    rng, spawn, orphans = random.Random(0), multiprocessing.get_context("spawn"), []
    with serve(killed):
        seconds = fieldmarks(killed, "tag", next_file(), "--shards", 4).seconds
        stop = spawn.Event()
        reader = spawn.Process(target=keep_reading, args=(killed / "results.duckdb", stop))
        reader.start()
        while len(orphans) < args.kills:
            if (left := kill_during(killed, next_file(), rng.uniform(0, seconds))) is not None:
                orphans.append(left)
            if len(files) % 5 == 0:
                fieldmarks(killed, "tag", *files)
        fieldmarks(killed, "tag", *files)
        stop.set()
        reader.join()
    fieldmarks(clean, "tag", *files)
    print(f"kills: {len(orphans)}; processes left behind: {sum(orphans)}")
    print(f"equal to a clean run: {digests(killed) == digests(clean)}")


if __name__ == "__main__":
    main()
