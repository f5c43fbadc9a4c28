"""Removing what is forgotten from every table, staged or stored."""

from collections.abc import Iterable

import polars as pl

from ..workspace import Workspace
from .connection import Connection, connect, execute, frame

# What sources gave, and not what was worked out from it.
TWEETS = ['"main"."tweets"', '"internal"."origins"', '"internal"."variants"']
USERS = [
    '"internal"."accounts"',
    '"internal"."followed"',
    '"internal"."sightings"',
    '"main"."fetch_problems"',
]


def keyed_tables(db: Connection, key: str, unless: str = "") -> list[str]:
    """The quoted names of the tables that have the column `key`, and not the column `unless`."""
    return frame(db, "db/forgotten/keyed_tables", key=key, unless=unless)["name"].to_list()


def _delete(db: Connection, tables: Iterable[str], keys: pl.Series) -> None:
    if keys.is_empty():
        return
    db.register("doomed_keys", keys.to_frame().to_arrow())
    for table in tables:
        db.execute(f"DELETE FROM {table} WHERE {keys.name} IN (FROM doomed_keys)")


def drop_derived(db: Connection, tweets: pl.DataFrame) -> None:
    """What was worked out from these tweets. Labels are people's work, and only lose their link."""
    tables = set(keyed_tables(db, "tweet_id", unless="item_id")) - set(TWEETS)
    _delete(db, tables, tweets["tweet_id"])


def remove_tweets(db: Connection, tweets: pl.DataFrame) -> None:
    drop_derived(db, tweets)
    _delete(db, TWEETS, tweets["tweet_id"])


def note_erasure(db: Connection) -> None:
    """The run will then rewrite the database's file, and delete earlier reports and exports."""
    db.execute("INSERT INTO internal.erasures VALUES (now())")


def drop_tags(db: Connection, users: pl.Series) -> None:
    """Their tags and counts may quote a tweet that is gone. The next tagging makes them anew."""
    _delete(db, set(keyed_tables(db, "user_id", unless="tweet_id")) - set(USERS), users.unique())
    _delete(db, ["tag_tweets"], users.unique())
    execute(db, "tagging/idf")
    note_erasure(db)


def erase_forgotten(db: Connection) -> bool:
    """Apply what is forgotten to the staged and stored tweets. Did a stored tweet or user go?

    Each copy found shows further marks, by which more copies may be found.
    """
    is_needed, any_near = frame(db, "db/forgotten/begin").row(0)
    found = 0
    while is_needed:
        before = found
        found = frame(
            db, "db/forgotten/find", all_staged=not found, any_near=any_near or found > 0
        ).item()
        if is_needed := found > before:
            execute(db, "db/forgotten/learn")
    tweets, users = (
        frame(db, "db/forgotten/remove"),
        frame(db, "db/forgotten/barred_users")["user_id"],
    )
    if tweets.is_empty() and users.is_empty():
        return False
    remove_tweets(db, tweets)
    _delete(db, USERS, users)
    drop_tags(db, pl.concat([tweets["user_id"], users]))
    return True


def forgotten_texts(db: Connection, named: Iterable[tuple[str | None, str]]) -> set[str]:
    """Of texts, each with any id that it goes by, those that are forgotten. Needs identity.sql."""
    texts = pl.DataFrame(list(named), {"name": str, "text": str}, orient="row")
    return set(frame(db, "db/forgotten/texts", texts=texts)["text"])


def forgotten_among(workspace: Workspace, texts: list[str]) -> set[str]:
    with connect(workspace, read_only=True) as db:
        return forgotten_texts(execute(db, "db/identity"), ((None, text) for text in texts))


def bar_texts(db: Connection, named: Iterable[tuple[str | None, str]]) -> set[str]:
    """As `forgotten_texts`, and from now on they are known without their ids too."""
    barred = forgotten_texts(db, named)
    execute(
        db, "db/forgotten/learn_texts", barred=pl.DataFrame({"text": list(barred)}, {"text": str})
    )
    return barred


def erase_labelled(db: Connection) -> bool:
    """Remove the crowd's items whose text is forgotten. Were there any?"""
    items = frame(db, "db/forgotten/given_items")
    barred = pl.Series(list(bar_texts(db, items.select("name", "text").rows())), dtype=pl.String)
    if barred.is_empty():
        return False
    gone = items.filter(pl.col("text").is_in(barred.implode()))["item_id"]
    _delete(db, keyed_tables(db, "item_id"), gone)
    note_erasure(db)
    return True
