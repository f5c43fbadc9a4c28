"""Tweets' entities and the studies' tables in the warehouse."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from ..core.shard_files import ENTITIES, TWEETS
from ..db.connection import connect, execute, frame, transaction
from ..workspace import Workspace


def has_tweets(workspace: Workspace) -> bool:
    with connect(workspace, read_only=True) as db:
        return bool(db.execute("SELECT 1 FROM tweets LIMIT 1").fetchall())


def drop_outdated(workspace: Workspace, model_digest: str) -> int:
    """Gives how many tweets this model has yet to read."""
    with transaction(workspace) as db:
        return frame(db, "ner/drop_outdated", model_digest=model_digest).item()


def export_unread(workspace: Workspace, shards: int) -> list[Path]:
    # A new name each time: a killed run's tasks may still be writing, on a cluster.
    folder = workspace.scratch / f"unread-{time.time_ns()}"
    with connect(workspace, read_only=True) as db:
        execute(db, "ner/export_unread", shards=shards, folder=str(folder))
    return sorted(folder.iterdir())


def add_entities(workspace: Workspace, shard: Path, model: str, digest: str) -> None:
    files = {"found": str(shard / ENTITIES), "tweets": list(map(str, shard.glob(TWEETS)))}
    with transaction(workspace) as db:
        execute(db, "ner/add_entities", model=model, model_digest=digest, **files)


def replace_study(workspace: Workspace, table: str, rows: Sequence[Any]) -> None:
    """`rows` are named tuples with the table's columns."""
    study = pl.DataFrame([row._asdict() for row in rows], infer_schema_length=None)
    with transaction(workspace) as db:
        execute(db, f"ner/replace_{table}", study=study)
