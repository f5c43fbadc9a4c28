"""What a fetch has read, until its run is kept.

A run that fails adds nothing to the results, but its tweets may have been paid for. They wait
here, a file an account, for the next fetch of that account.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from ...db.connection import Connection, frame
from ...db.forgotten_names import ForgottenNames
from ...workspace import Workspace
from .model import Page


def file_of(workspace: Workspace, user_id: str) -> Path:
    return workspace.unkept / f"{hashlib.sha256(user_id.encode()).hexdigest()}.parquet"


def read(path: Path) -> tuple[dict[str, Any], Page]:
    with path.open("rb") as file:
        state, superseded = json.loads(pl.read_parquet_metadata(file)["fetch"])
    tweets = pl.read_parquet(path, glob=False)
    return state, Page(tweets, len(tweets), None, None, superseded=superseded)


def waiting(workspace: Workspace, user_id: str) -> tuple[dict[str, Any], Page] | None:
    """How far the account had been read, and all that was read as one page."""
    return read(path) if (path := file_of(workspace, user_id)).exists() else None


def put_aside(workspace: Workspace, state: dict[str, Any], pages: list[Page]) -> None:
    if earlier := waiting(workspace, state["user_id"]):
        pages = [earlier[1], *pages]
    superseded = sorted({id for page in pages for id in page.superseded})
    workspace.unkept.mkdir(exist_ok=True)
    workspace.scratch.mkdir(exist_ok=True)
    draft, tweets = workspace.scratch / "unkept", pl.concat(page.tweets for page in pages).unique()
    tweets.write_parquet(draft, metadata={"fetch": json.dumps([state, superseded])})
    draft.replace(file_of(workspace, state["user_id"]))


def release(workspace: Workspace, user_ids: Iterable[str]) -> None:
    for user_id in user_ids:
        file_of(workspace, user_id).unlink(missing_ok=True)


def forget_unkept(db: Connection, workspace: Workspace) -> None:
    """Drop the accounts that are forgotten, or that have a forgotten tweet. They are read again."""
    if not (paths := list(workspace.unkept.glob("*.parquet"))):
        return
    names, accounts = ForgottenNames(db), [read(path) for path in paths]
    tweets = pl.concat(page.tweets for _, page in accounts)
    barred = set(frame(db, "db/forgotten/authors_of_barred", fetched=tweets)["author"])
    for path, (state, _) in zip(paths, accounts, strict=True):
        if state["user_id"] in barred or names.knows(state["user_id"], state["handle"]):
            path.unlink()
