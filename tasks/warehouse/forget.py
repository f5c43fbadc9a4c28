"""Removing users and tweets from every table and file of a workspace."""

import shutil

import polars as pl

from ..workspace import Workspace
from .connection import Connection, execute, frame
from .publish import compact

# About a user, but not made from their tweets.
NOT_DERIVED = {
    '"internal"."accounts"',
    '"internal"."followed"',
    '"internal"."sightings"',
    '"main"."fetch_problems"',
}


def keyed_tables(db: Connection, key: str, unless: str = "") -> list[str]:
    """The quoted names of the tables that have the column `key`, and not the column `unless`."""
    return frame(db, "forget/keyed_tables", key=key, unless=unless)["name"].to_list()


def _delete(db: Connection, tables: list[str], keys: pl.Series) -> None:
    if keys.is_empty():
        return
    db.register("doomed_keys", keys.to_frame().to_arrow())
    for table in tables:
        db.execute(f"DELETE FROM {table} WHERE {keys.name} IN (FROM doomed_keys)")


def remove_tweets(db: Connection, tweets: pl.DataFrame) -> int:
    _delete(db, keyed_tables(db, "tweet_id"), tweets["tweet_id"])
    return len(tweets)


def erase(db: Connection, users: pl.DataFrame, tweets: pl.DataFrame) -> int:
    """Remove the users and tweets, and what was worked out from them. Counts the tweets.

    The connection needs the temporary tables of an import, up to `authors`.
    """
    doomed = frame(db, "forget/doomed_tweets", users_gone=users, chosen=tweets)
    remove_tweets(db, pl.concat([doomed.select("tweet_id"), tweets]))
    _delete(db, [*keyed_tables(db, "user_id"), "all_sightings"], users["user_id"])
    # A user's tags and counts may quote the tweet. The next tagging makes them anew.
    derived = [name for name in keyed_tables(db, "user_id", "tweet_id") if name not in NOT_DERIVED]
    _delete(db, derived, doomed["user_id"].unique())
    execute(db, "idf")
    execute(db, "forget/mark_outdated")
    return len(doomed)


def scrub(workspace: Workspace) -> None:
    """Remove the files that may still quote what was erased, and the database's free blocks."""
    from .annotation import forget_in_store  # Slow to import, and few imports erase anything.

    forget_in_store(workspace)
    for folder in (workspace.shards, workspace.reports):
        shutil.rmtree(folder, ignore_errors=True)
    compact(workspace)
