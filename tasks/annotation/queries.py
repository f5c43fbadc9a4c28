"""Between the warehouse and the annotation page's store. Callers hold the workspace's lock."""

import json
from collections import Counter
from collections.abc import Iterable
from sqlite3 import Row
from typing import Any

import polars as pl

from ..core.counts import Count
from ..crowd.labels import Item, Labels, Verdict
from ..crowd.placing import on_tokens
from ..crowd.queries import PAGE, add_labels, table
from ..crowd.submissions import Status
from ..db.connection import Connection, connect, execute, frame, transaction
from ..db.forgotten import forgotten_texts
from ..spans.spans import Span
from ..spans.tokens import to_characters
from ..workspace import Workspace
from .items import LONGEST_TEXT, Known, Tweet, add_item, decode, encode, offsets_of, take_known
from .store import Store, open_store, statement, store_file

CANDIDATES = 20_000


def forget_in_store(db: Connection, workspace: Workspace) -> None:
    """Leave the store no trace of forgotten texts, or of tweets taken back before anyone saw them.

    It may be in use. Answers to a tweet that was only taken back are people's work, and stay.
    """
    if not store_file(workspace).exists():
        return
    with open_store(workspace) as store:
        rows = [tuple(row) for row in store.rows("SELECT item, tweet_id, text FROM items")]
        barred = forgotten_texts(db, (row[1:] for row in rows))
        items = table(rows, item=int, tweet_id=str, text=str).drop_nulls()
        orphans = frame(db, "annotation/orphans", page_items=items).rows()
        with store.writing():
            store.db.executemany(
                "UPDATE items SET tweet_id = ?2 WHERE item = ?1 AND ?2 NOT NULL", orphans
            )
            unlinked = json.dumps([item for item, twin in orphans if not twin])
            deleted = store.run(statement("forget"), texts=json.dumps([*barred]), orphans=unlinked)
            if deleted.rowcount:
                store.rescore()
        store.wipe_deleted()


def compare_known(workspace: Workspace, store: Store) -> None:
    """Have the store follow the warehouse's known answers, and note which of its own are there.

    The store believes what it sees, so the warehouse must hold nothing that may yet be dropped.
    """
    with connect(workspace, read_only=True) as db:
        rows = frame(db, "annotation/gold", longest=LONGEST_TEXT)
    with store.writing():
        for key, tweet_id, text, starts, ends, spans, kind in rows.iter_rows():
            offsets = list(zip(starts, ends, strict=True))
            add_item(store, key, Tweet(tweet_id, text), offsets, only_gold=True)
            item = store.row("SELECT * FROM items WHERE item_id = $key", key=key)
            placed = on_tokens((Span(*span.values()) for span in spans), offsets_of(item))
            take_known(store, item, Known(kind, encode(placed.values())))
        there = set(rows["item_id"])
        for item in store.rows("SELECT * FROM items WHERE coalesce(known, owner_edit) NOT NULL"):
            if item["item_id"] not in there:
                take_known(store, item, None)


def page_labels(store: Store) -> Labels:
    """All that the page has to say: every answer, and each known answer of the owner's.

    A paused worker's answers are `rejected`. A known answer that the owner removed is None.
    """
    labels = Labels(PAGE)

    def in_characters(item: Row, spans: str) -> list[Span]:
        if (key := item["item_id"]) not in labels.items:
            labels.items[key] = Item(item["tweet_id"], item["text"], offsets_of(item))
        return [to_characters(span, labels.items[key].offsets) for span in decode(spans)]

    for row in store.rows(statement("answers"), after=0):
        status: Status = "rejected" if row["state"] == "paused" else "answered"
        spans = in_characters(row, row["spans"])
        labels.answers[row["item_id"], row["name"]] = Verdict(status, spans)
    for row in store.rows("SELECT * FROM items WHERE owner_edit NOT NULL ORDER BY item"):
        labels.gold[row["item_id"]] = row["known"] and in_characters(row, row["known"])
        if row["state"] == "settled":
            labels.settled.add(row["item_id"])
    return labels


def take_in(workspace: Workspace, store: Store) -> Counter[Count]:
    """Import the page's labels. Once they are there for good, call `compare_known`."""
    compare_known(workspace, store)
    return add_labels(workspace, [page_labels(store)])


def labelled_texts(workspace: Workspace) -> list[str]:
    with connect(workspace, read_only=True) as db:
        return frame(db, "annotation/labelled_texts")["text"].to_list()


def candidates(workspace: Workspace, taken: Iterable[str], seed: int) -> list[Tweet]:
    """A sample of the stored tweets, in random order, without the `taken` texts."""
    texts = pl.DataFrame({"text": list(taken)}, {"text": str})
    with connect(workspace, read_only=True) as db:
        limits = {"longest": LONGEST_TEXT, "count": CANDIDATES}
        sample = frame(db, "annotation/candidates", taken=texts, seed=seed, **limits)
    return [Tweet(*row) for row in sample.iter_rows()]


def load_rounds(workspace: Workspace) -> list[dict[str, Any]]:
    with connect(workspace, read_only=True) as db:
        return frame(db, "annotation/rounds").to_dicts()


def add_round(workspace: Workspace, row: dict[str, Any]) -> None:
    with transaction(workspace) as db:
        execute(db, "annotation/add_round", **row)
