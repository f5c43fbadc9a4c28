"""Tweets' entities and the studies' tables in the warehouse."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from ..ner.lattice import Entity
from ..workspace import Workspace
from .connection import execute, frame, transaction

FOUND = {
    "tweet_id": str,
    "start_char": int,
    "end_char": int,
    "label": str,
    "text": str,
    "confidence": float,
}


def unread_tweets(workspace: Workspace, model_digest: str) -> pl.DataFrame:
    """The ids and texts that this model has yet to read. Out-of-date entities are dropped."""
    with transaction(workspace) as db:
        return frame(db, "ner/unread_tweets", model_digest=model_digest)


def add_entities(
    workspace: Workspace, batch: pl.DataFrame, entities: list[list[Entity]], model: str, digest: str
) -> int:
    rows = [
        (tweet_id, *span, text[span.start : span.end], confidence)
        for (tweet_id, text), in_tweet in zip(batch.iter_rows(), entities, strict=True)
        for span, confidence in in_tweet
    ]
    found = pl.DataFrame(rows, schema=FOUND, orient="row")
    with transaction(workspace) as db:
        execute(db, "ner/add_entities", batch=batch, found=found, model=model, model_digest=digest)
    return len(rows)


def replace_study(workspace: Workspace, table: str, rows: Sequence[Any]) -> None:
    """`rows` are named tuples with the table's columns."""
    study = pl.DataFrame([row._asdict() for row in rows], infer_schema_length=None)
    with transaction(workspace) as db:
        execute(db, f"ner/replace_{table}", study=study)
