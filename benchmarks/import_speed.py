"""Time importing tweets against DuckDB's own read of the same fields, and measure its memory.

    python -m benchmarks.import_speed DATA [--tweets N] [--formats csv v1 v2] [--repeats N]

DATA/timelines/posts.parquet gives the texts. Each measurement has a process of its own, and
its clock starts once the libraries are loaded.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import polars as pl

from fieldmarks.tasks.core.counts import Count
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.ingest.importing import add_files
from fieldmarks.tasks.ingest.options import ImportOptions
from fieldmarks.tasks.workspace import Workspace

PART = 100_000
TWEETS_PER_USER = 200
V1_TEXT = "full_text VARCHAR, text VARCHAR, extended_tweet STRUCT(full_text VARCHAR)"
V2_TWEET = "id VARCHAR, text VARCHAR, note_tweet STRUCT(text VARCHAR)"
DUCKDB_READS = {
    "csv": "SELECT id, user_id, screen_name, created_at, text FROM read_csv($path)",
    "v1": f"""
        SELECT id_str, user.id_str AS user_id, user.screen_name,
            strptime(created_at, '%a %b %d %H:%M:%S %z %Y') AS created_at,
            coalesce(extended_tweet.full_text, full_text, text) AS text,
            retweeted_status.full_text AS original, in_reply_to_status_id_str, is_quote_status
        FROM read_ndjson($path, columns = {{
            id_str: 'VARCHAR', user: 'STRUCT(id_str VARCHAR, screen_name VARCHAR)',
            created_at: 'VARCHAR', text: 'VARCHAR', full_text: 'VARCHAR',
            extended_tweet: 'STRUCT(full_text VARCHAR)', retweeted_status: 'STRUCT({V1_TEXT})',
            in_reply_to_status_id_str: 'VARCHAR', is_quote_status: 'BOOLEAN'}})""",
    "v2": f"""
        SELECT unnest(data, recursive := true)
        FROM read_ndjson($path, columns = {{
            data: 'STRUCT({V2_TWEET}, author_id VARCHAR, created_at TIMESTAMPTZ,
                edit_history_tweet_ids VARCHAR[],
                referenced_tweets STRUCT(type VARCHAR, id VARCHAR)[])[]'}})""",
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: int


def parts(data: Path, count: int) -> Iterator[pl.DataFrame]:
    """Real texts, each made distinct by a number, under new ids and authors."""
    texts = pl.read_parquet(data / "timelines" / "posts.parquet")["text"]
    for start in range(0, count, PART):
        n = pl.int_range(start, min(start + PART, count))
        yield pl.select(
            id=(1_500_000_000_000_000_001 + n * 4_194_304_017).cast(pl.String),
            user_id=(9_000_000_000 + n // TWEETS_PER_USER).cast(pl.String),
            screen_name=pl.format("user{}", n // TWEETS_PER_USER),
            created_at=pl.from_epoch(1_646_000_000 + n, "s"),
            text=pl.format("{} {}", pl.lit(texts).gather(n % len(texts)), n),
        )


def as_csv(part: pl.DataFrame, first: bool) -> str:
    return part.write_csv(include_header=first, datetime_format="%Y-%m-%d %H:%M:%S")


def as_v1(part: pl.DataFrame, first: bool) -> str:
    """A lean v1.1 record: the real ones carry more that neither side reads."""
    text, number = pl.col("text"), pl.col("id").cast(pl.Int64)
    user = pl.struct(
        id=pl.col("user_id").cast(pl.Int64),
        id_str="user_id",
        name="screen_name",
        screen_name="screen_name",
        description=pl.lit("An invented account. " * 5),
        followers_count=number % 5000,
        verified=False,
    )
    original = pl.struct(id_str="id", full_text=text.str.replace(r"^RT @\w+: ", ""), user=user)
    return part.select(
        created_at=pl.col("created_at").dt.strftime("%a %b %d %H:%M:%S +0000 %Y"),
        id=number,
        id_str="id",
        full_text="text",
        truncated=False,
        entities=pl.struct(
            hashtags=text.str.extract_all(r"#\w+"),
            user_mentions=text.str.extract_all(r"@\w+"),
            urls=text.str.extract_all(r"https://\S+"),
        ),
        source=pl.lit('<a href="https://example.org" rel="nofollow">Web App</a>'),
        in_reply_to_status_id_str=pl.when(text.str.starts_with("@")).then("id"),
        user=user,
        retweeted_status=pl.when(text.str.starts_with("RT @")).then(original),
        is_quote_status=False,
        retweet_count=number % 50,
        lang=pl.lit("en"),
    ).write_ndjson()


def as_v2(part: pl.DataFrame, first: bool) -> str:
    """Timeline pages of 100 tweets."""
    reply = pl.concat_list(pl.struct(type=pl.lit("replied_to"), id="id"))
    tweet = pl.struct(
        "id",
        "text",
        author_id="user_id",
        created_at=pl.col("created_at").dt.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
        conversation_id="id",
        lang=pl.lit("en"),
        edit_history_tweet_ids=pl.concat_list("id"),
        public_metrics=pl.struct(retweet_count=3, reply_count=1, like_count=20, quote_count=0),
        referenced_tweets=pl.when(pl.col("text").str.starts_with("@")).then(reply),
    )
    author = pl.struct(id="user_id", username="screen_name")
    pages = part.group_by(page=pl.int_range(pl.len()) // 100, maintain_order=True)
    return (
        pages.agg(data=tweet, users=author.unique())
        .select("data", includes=pl.struct("users"))
        .write_ndjson()
    )


WRITERS = {"csv": as_csv, "v1": as_v1, "v2": as_v2}


def write(data: Path, path: Path, format: str, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, part in enumerate(parts(data, count)):
            file.write(WRITERS[format](part, number == 0))


def timed(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    return Cost(time.perf_counter() - wall, time.process_time() - cpu, megabytes)


def duckdb_read(path: Path, format: str, count: int, on_disk: bool) -> Cost:
    with TemporaryDirectory(dir=path.parent) as folder:

        def read() -> None:
            with duckdb.connect(f"{folder}/plain.duckdb" if on_disk else ":memory:") as db:
                db.execute("SET enable_progress_bar = false")
                query = f"CREATE TABLE tweets AS {DUCKDB_READS[format]}"
                assert db.execute(query, {"path": str(path)}).fetchall() == [(count,)]

        return timed(read)


def fieldmarks_import(path: Path, count: int) -> Cost:
    with TemporaryDirectory(dir=path.parent) as folder:
        workspace = Workspace(Path(folder))
        migrate(workspace)

        def read() -> None:
            assert add_files(workspace, [path], ImportOptions()).counts[Count.TWEETS_ADDED] == count

        return timed(read)


def alone(function: Callable, *args: object) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def compare(path: Path, format: str, count: int, repeats: int) -> None:
    """Each side's best of `repeats`, taken in turn so that a busy moment hits both."""
    sides: dict[str, tuple] = {
        "Fieldmarks": (fieldmarks_import, path, count),
        "DuckDB, table in a file": (duckdb_read, path, format, count, True),
        "DuckDB, table in memory": (duckdb_read, path, format, count, False),
    }
    rounds = [[alone(*call) for call in sides.values()] for _ in range(repeats)]
    best = [min(costs) for costs in zip(*rounds, strict=True)]
    print(f"{format}: {count:,} tweets, {path.stat().st_size >> 20:,} MB")
    for side, cost in zip(sides, best, strict=True):
        ratios = f"{best[0].wall / cost.wall:.1f}× wall, {best[0].cpu / cost.cpu:.1f}× CPU"
        print(
            f"  {side:<24}{cost.wall:6.2f} s {cost.cpu:6.2f} CPU s {cost.megabytes:5} MB  {ratios}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tweets", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", choices=list(WRITERS), default=list(WRITERS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--memory-only", action="store_true", help="leave DuckDB's side out")
    args = parser.parse_args()
    for format in args.formats:
        with TemporaryDirectory() as folder:
            path = Path(folder) / f"tweets.{format}"
            alone(write, args.data, path, format, args.tweets)
            if args.memory_only:
                cost = alone(fieldmarks_import, path, args.tweets)
                print(f"{format}: {args.tweets:,} tweets, {path.stat().st_size >> 20:,} MB: {cost}")
            else:
                compare(path, format, args.tweets, args.repeats)


if __name__ == "__main__":
    main()
