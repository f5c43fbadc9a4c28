"""Handing stale users' tweets out as shards, and storing what comes back.

A plan is a folder of shards. It is removed once stored, so one that is still there holds an
interrupted run's work, which the next plan takes over.
"""

import math
import shutil
import time
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from ..concepts.queries import store_tables
from ..core.counts import Count, counted
from ..core.errors import UserError
from ..core.settings import Settings
from ..core.shard_files import ANALYSED, TWEETS, shard_count
from ..db.connection import Connection, connect, execute, frame, transaction
from ..workspace import Workspace
from .recipe import Recipe

TWEETS_PER_SHARD = 100_000
TAGS_PER_PART = 1_500_000


@dataclass(frozen=True)
class Plan:
    shards: list[Path]
    users: int
    is_needed: bool


def salvage(db: Connection, workspace: Workspace) -> None:
    """Make the newest leftover plan's unstored rows visible as `salvaged`."""
    plans = sorted(workspace.shards.glob("*"))
    files = [
        str(path)
        for shard in (plans[-1].iterdir() if plans else [])
        for path in list(shard.glob(ANALYSED)) or shard.glob(TWEETS)
    ]
    # A row that still has its text was waiting to be cleaned.
    rows = db.sql("SELECT *, false AS unsaved, '' AS text FROM internal.tweet_words")
    if files:
        rows = db.read_parquet(files, union_by_name=True)
    db.register("salvaged", rows.filter("unsaved AND text IS NULL"))


def idf_state(db: Connection, recipe: Recipe) -> tuple[int, bool]:
    made, is_current = frame(db, "tagging/idf_state", weighting=recipe.weighting).row(0)
    return made, is_current


def plan_shards(workspace: Workspace, recipe: Recipe, processes: int) -> Plan:
    draft = workspace.scratch / "plan"
    with connect(workspace, read_only=True) as db:
        users, tweets, gone = frame(db, "tagging/stale_users", recipe=recipe.ranking).row(0)
        if not users:
            return Plan([], 0, is_needed=gone > 0 or not idf_state(db, recipe)[1])
        count = recipe.settings.shards or shard_count(tweets, TWEETS_PER_SHARD, processes)
        salvage(db, workspace)
        values = {"cleaning": recipe.cleaning, "shards": count, "folder": str(draft)}
        execute(db, "tagging/export_shards", **values)
    old = list(workspace.shards.glob("*"))
    workspace.shards.mkdir(exist_ok=True)
    # A new name each time: a killed run's tasks may still be writing, on a cluster.
    folder = draft.replace(workspace.shards / str(time.time_ns()))
    for plan in old:
        shutil.rmtree(plan, ignore_errors=True)
    return Plan(sorted(folder.iterdir()), users, is_needed=True)


def store_tfidf(db: Connection, recipe: Recipe) -> None:
    depth = recipe.screen.depth(recipe.settings.top)
    parts = math.ceil(frame(db, "tagging/most_tfidf_rows", depth=depth).item() / TAGS_PER_PART)
    for part in range(parts):
        best = frame(db, "tagging/tfidf", depth=depth, parts=parts, part=part)
        execute(
            db, "tagging/store_tags", ranked=recipe.screen.publishable(best, recipe.settings.top)
        )


def store_shards(workspace: Workspace, shards: list[Path], recipe: Recipe) -> None:
    """Store the shards' results, then IDF and TF-IDF, in one transaction."""
    names = ("analysed", "users", "stems", "tags", "evidence", "meanings", "categories")
    files = {name: [str(shard / f"{name}.parquet") for shard in shards] for name in names}
    replaced = pl.DataFrame(schema={"user_id": pl.String})
    if shards:
        replaced = pl.read_parquet(files["users"], columns=["user_id"], glob=False)
    with transaction(workspace) as db:
        execute(db, "tagging/drop_outdated", replaced=replaced)
        if shards:
            execute(db, "tagging/store_shards", **files)
            db.register("ranked", db.read_parquet(files["tags"], hive_partitioning=False))
            execute(db, "tagging/store_tags")
            store_tables(db, recipe.screen, recipe.own_categories)
        execute(db, "tagging/idf")
        store_tfidf(db, recipe)
        execute(db, "tagging/stamp_idf", fingerprint=idf_state(db, recipe)[0])
    shutil.rmtree(workspace.shards, ignore_errors=True)


def totals(workspace: Workspace) -> dict[Count, int]:
    with connect(workspace, read_only=True) as db:
        return counted(frame(db, "tagging/totals").row(0, named=True))


def days_used(workspace: Workspace) -> tuple[date | None, date | None, int]:
    """The first and last days of the tweets used for tags, and how many of them have no date."""
    with connect(workspace, read_only=True) as db:
        first, last, undated = frame(db, "tagging/days_used").row(0)
    return first, last, undated


def refuse_empty_range(workspace: Workspace, settings: Settings) -> None:
    """Tagging no tweets would replace every tag with nothing."""
    if not (settings.since or settings.until):
        return
    days = {"since": settings.since or date.min, "until": settings.until or date.max}
    with connect(workspace, read_only=True) as db:
        first, last, is_fine = frame(db, "tagging/dates", **days).row(0)
    if not is_fine:
        span = f"They run from {first} to {last}" if first else "None has a date"
        raise UserError(f"`since` and `until` leave no tweets to tag. {span}.")


def unknown_names(workspace: Workspace, settings: Settings) -> list[str]:
    """Those of `english_users` and `foreign_users` that match nobody."""
    if not (names := settings.english_users + settings.foreign_users):
        return []
    with connect(workspace, read_only=True) as db:
        return frame(db, "tagging/unknown_names", names=names)["name"].to_list()


def all_tags(workspace: Workspace) -> pl.DataFrame:
    with connect(workspace, read_only=True) as db:
        return frame(db, "tagging/all_tags")
