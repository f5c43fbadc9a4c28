"""Every feature, through each interface that reaches it, on one input."""

import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from tests.corpus import ROOT
from tests.ingest import servers
from tests.serving import Served, serve

from . import pages
from .measure import Timing, fieldmarks, fresh, stopwatch, typical

SOMEBODY = "SELECT handle FROM users WHERE is_english ORDER BY md5(user_id) LIMIT 1"
COMMONEST = "SELECT mode(tag) FROM user_tags WHERE method = 'interests'"
READERS = [
    "show {user}", "sql {query}", "similar {user}", "audience {tag}", "communities",
    "compare {user}", "trends", "trends {user}", "search {tag}", "search the", "report",
    "export parquet", "export csv", "export csv --pseudonyms", "export gexf",
    "export xlsx --tables users user_tags", "judge sample {study}", "judge score {study} {sheet}",
    "crowd workers", "ner evaluate {conll}", "ner predict {conll}",
]  # fmt: skip


@dataclass(frozen=True)
class Input:
    tweets: Path
    labels: Path
    conll: Path
    accounts_to_fetch: int


@dataclass(frozen=True)
class Change:
    """What changes a workspace: a command, and the deployment and parameters that do the same."""

    name: str
    command: list[object] | None
    deployment: str
    parameters: dict[str, Any]


def one_percent_more(path: Path, out: Path) -> Path:
    """New tweets, dealt out to the users in turn."""
    tweets = pl.read_csv(path) if path.suffix == ".csv" else pl.read_parquet(path)
    users = tweets["author"].unique().sort()
    extra = tweets.sample(len(tweets) // 100, seed=0).with_row_index("n")
    extra.select(
        "created_at",
        id=pl.format("9{}", pl.col("n").cast(pl.UInt64) + 10**17),
        author=pl.lit(users).gather(pl.col("n") % len(users)),
        text=pl.col("text") + " again",
    ).write_parquet(out)
    return out


def changes(given: Input, extra: Path, handles: list[str]) -> list[Change]:
    def on_file(name: str, command: str, path: Path) -> Change:
        deployment = command.replace(" ", "-")
        return Change(name, [*command.split(), path], deployment, {"files": [str(path)]})

    def plain(command: str, *arguments: str, **parameters: Any) -> Change:
        deployment = command.replace(" ", "-")
        return Change(command, [*command.split(), *arguments], deployment, parameters)

    return [
        on_file("import", "import", given.tweets),
        plain("tag"),
        on_file("tag, nothing new", "tag", given.tweets),
        on_file("tag, 1% more", "tag", extra),
        plain("ner extract"),
        plain("fetch", "bluesky", *handles, platform="bluesky", handles=handles),
        Change("daily refresh", None, "daily-refresh", {}),
        plain("forget", handles[0], users=handles[:1]),
        plain("crowd loop"),
        on_file("crowd import", "crowd import", given.labels),
        plain("crowd aggregate"),
        plain("ner train"),
        Change("weekly retraining, nothing new", None, "weekly-retraining", {}),
        plain("ner use", "shipped", model="shipped"),
        plain("ner curve"),
        plain("crowd study"),
    ]


def time_deployment(served: Served, workspace: Path, change: Change) -> float:
    """From the trigger to the end."""
    lap = stopwatch()
    run = served.trigger(change.deployment, workspace=str(workspace), **change.parameters)
    state = served.ended(run, seconds=3600)
    assert state["type"] == "COMPLETED", state
    return lap()


def time_changes(given: Input, commanded: Path, deployed: Path) -> Iterator[Timing]:
    """The two workspaces go through the same changes. Accounts are fetched from a stand-in."""
    handles = [f"account{n}.example" for n in range(given.accounts_to_fetch)]
    extra = one_percent_more(given.tweets, commanded.with_name("extra.parquet"))
    with servers.serving(servers.Bluesky()) as bluesky:
        for n, handle in enumerate(handles):
            bluesky.join(f"did:plc:{n}", handle, 200)
        os.environ["FIELDMARKS_BLUESKY_API"] = f"http://{bluesky.host}"
        with serve(commanded) as served:
            time.sleep(5)  # Let the worker finish starting.
            for change in changes(given, extra, handles):
                if change.name == "crowd loop":
                    yield from pages.time_annotation(commanded)
                    list(pages.time_annotation(deployed))
                if change.command:
                    yield change.name, "command", fieldmarks(commanded, *change.command).seconds
                yield change.name, "deployment", time_deployment(served, deployed, change)
            yield from pages.time_prefect_form(served)


def fill_in(study: Path) -> None:
    sheet = pl.read_csv(study / "sheet.csv", infer_schema=False)
    sheet.with_columns(right=pl.lit("y")).write_csv(study / "filled.csv")


def time_readers(workspace: Path, given: Input, user: str, tag: str) -> Iterator[Timing]:
    study = workspace.with_name("study")
    values = {"study": study, "sheet": study / "filled.csv", "conll": given.conll}
    values |= {"user": user, "tag": tag, "query": COMMONEST}

    def lap(line: str) -> float:
        if line.startswith("judge sample"):
            fresh(study)
        elif line.startswith("judge score"):
            fill_in(study)
        return fieldmarks(workspace, *(word.format(**values) for word in line.split())).seconds

    for line in READERS:
        name = re.sub(r"{(\w+)}", lambda found: found[1].upper(), line)
        yield name, "command", typical(partial(lap, line))


def time_queries(db: duckdb.DuckDBPyConnection, user: str, tag: str) -> Iterator[Timing]:
    """Those of docs/queries.md, about a user and an interest that this workspace has."""

    def lap(query: str) -> float:
        elapsed = stopwatch()
        db.sql(query).to_arrow_table()
        return elapsed()

    page = (ROOT / "docs/queries.md").read_text(encoding="utf-8")
    page = re.sub(r"(?<=handle = ')\w+", user, page)
    page = re.sub(r"(?<=interested_in\(')#?\w+|(?<=search_tweets\(')\w+", tag, page)
    queries = re.findall(r"## (.+?)\n.*?```sql\n(.*?)```", page, re.DOTALL)
    queries.append(("Every token's POS", "SELECT pos, count(*) FROM tokens GROUP BY pos"))
    for title, query in queries:
        yield title, "SQL", typical(partial(lap, query))


def time_features(given: Input, work: Path) -> Iterator[Timing]:
    work.mkdir(parents=True, exist_ok=True)
    workspace = fresh(work / "commanded")
    yield from time_changes(given, workspace, fresh(work / "deployed"))
    with duckdb.connect(workspace / "results.duckdb", read_only=True) as db:
        db.execute("SET enable_progress_bar = false")
        user, tag = (db.execute(query).fetchall()[0][0] for query in (SOMEBODY, COMMONEST))
        yield from time_queries(db, user, tag)
    yield from time_readers(workspace, given, user, tag)
    yield from pages.time_report(workspace / "reports/report.html", user)
