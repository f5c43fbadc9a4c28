"""Between the warehouse and the annotation page's store. Callers hold the workspace's lock."""

import json
from collections import Counter
from collections.abc import Iterable
from sqlite3 import Row
from typing import Any

import polars as pl

from ..annotation.items import LONGEST_TEXT, Tweet, add_item, decode, encode, offsets_of
from ..annotation.store import Store, open_store, statement, store_file
from ..crowd.labels import Item, Labels, Verdict
from ..crowd.placing import on_tokens
from ..crowd.submissions import Status
from ..ner.spans import Span
from ..ner.tokens import to_characters
from ..workspace import Workspace
from .connection import Connection, connect, execute, frame, transaction
from .crowd import PAGE, add_labels, table
from .forget import forgotten_texts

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


def update_store(workspace: Workspace, store: Store) -> None:
    """Bring in imported gold."""
    with connect(workspace) as db:
        gold = frame(db, "annotation/gold", longest=LONGEST_TEXT)
    with store.writing():
        changes = 0
        for key, tweet_id, text, starts, ends, spans in gold.iter_rows():
            add_item(store, key, Tweet(tweet_id, text), list(zip(starts, ends, strict=True)))
            item = store.row("SELECT item, offsets FROM items WHERE item_id = $key", key=key)
            placed = on_tokens((Span(*span.values()) for span in spans), offsets_of(item))
            known = encode(placed.values())
            changes += store.run(statement("take_known"), item=item["item"], known=known).rowcount
        if changes:
            store.rescore()


def take_in(workspace: Workspace, store: Store) -> Counter[str]:
    """Import the page's answers and gold. A paused worker's are kept, as `rejected`."""
    update_store(workspace, store)
    labels = Labels(PAGE)

    def in_characters(item: Row, spans: str) -> list[Span]:
        if (key := item["item_id"]) not in labels.items:
            labels.items[key] = Item(item["tweet_id"], item["text"], offsets_of(item))
        return [to_characters(span, labels.items[key].offsets) for span in decode(spans)]

    for row in store.rows(statement("answers"), after=0):
        status: Status = "rejected" if row["state"] == "paused" else "answered"
        spans = in_characters(row, row["spans"])
        labels.answers[row["item_id"], row["name"]] = Verdict(status, spans)
    for row in store.rows("SELECT * FROM items WHERE known IS NOT warehouse_known"):
        labels.gold[row["item_id"]] = in_characters(row, row["known"])
    changes = add_labels(workspace, [labels])
    if labels.gold:
        update_store(workspace, store)
    return changes


def labelled_texts(workspace: Workspace) -> list[str]:
    with connect(workspace) as db:
        return frame(db, "annotation/labelled_texts")["text"].to_list()


def candidates(workspace: Workspace, taken: Iterable[str], seed: int) -> list[Tweet]:
    """A sample of the stored tweets, in random order, without the `taken` texts."""
    texts = pl.DataFrame({"text": list(taken)}, {"text": str})
    with connect(workspace) as db:
        limits = {"longest": LONGEST_TEXT, "count": CANDIDATES}
        sample = frame(db, "annotation/candidates", taken=texts, seed=seed, **limits)
    return [Tweet(*row) for row in sample.iter_rows()]


def load_rounds(workspace: Workspace) -> list[dict[str, Any]]:
    with connect(workspace) as db:
        return frame(db, "annotation/rounds").to_dicts()


def add_round(workspace: Workspace, row: dict[str, Any]) -> None:
    with transaction(workspace) as db:
        execute(db, "annotation/add_round", **row)
