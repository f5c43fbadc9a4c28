"""Handing out HITs, and taking them back."""

import json
import random
import time
from collections.abc import Mapping, Sequence
from sqlite3 import Row

from ..core.errors import UserError
from ..spans.spans import Span
from .items import checked
from .rules import Rules
from .store import Store, statement

# Unpredictable, so that the gold item's place can't be worked out.
SHUFFLER = random.SystemRandom()


def hit_items(store: Store, hit: int) -> list[Row]:
    return store.rows(
        "SELECT position, item, text, offsets FROM slots INNER JOIN items USING (item)"
        " WHERE hit = $hit ORDER BY position",
        hit=hit,
    )


def held_by(store: Store, worker: int) -> list[int]:
    return store.column(
        "SELECT hit FROM hits WHERE worker = $worker AND state = 'held'", worker=worker
    )


def release(store: Store, hits: Sequence[int]) -> None:
    """Return the HITs' items to the queue. The caller is writing."""
    for hit in hits:
        store.run("UPDATE hits SET state = 'released' WHERE hit = $hit", hit=hit)
        store.recount(item["item"] for item in hit_items(store, hit))


def next_hit(store: Store, rules: Rules, worker: int, started: Sequence[int] = ()) -> int | None:
    """The HIT that the worker holds, else one that they lost, else a new one, if there is any.

    `started` are the HITs of which their browser has a draft.
    """
    now = time.time()
    with store.writing():
        # Their own HIT stays theirs, however late, until someone else asks for work.
        abandoned = store.column(
            "SELECT hit FROM hits INDEXED BY one_hit_at_a_time"
            " WHERE state = 'held' AND expires_at < $now AND worker != $worker",
            now=now,
            worker=worker,
        )
        release(store, abandoned)
        for hit in held_by(store, worker):
            if hit_items(store, hit):
                return hit
            release(store, [hit])  # All its tweets were forgotten.
        if (
            store.row("SELECT state FROM workers WHERE worker = $worker", worker=worker)[0]
            == "paused"
        ):
            return None
        due = now + 60 * rules.hit_minutes
        return _give_back(store, worker, started, due) or _assign(store, rules, worker, due)


def _give_back(store: Store, worker: int, started: Sequence[int], expires_at: float) -> int | None:
    """Nobody is dealt a tweet twice, so this is the worker's only way to a lost HIT's tweets."""
    if not (
        found := store.row(statement("unfinished_hit"), worker=worker, started=json.dumps(started))
    ):
        return None
    hit: int = found["hit"]
    store.run(
        "UPDATE hits SET state = 'held', expires_at = $at WHERE hit = $hit", hit=hit, at=expires_at
    )
    store.recount(item["item"] for item in hit_items(store, hit))
    return hit


def _assign(store: Store, rules: Rules, worker: int, expires_at: float) -> int | None:
    gold = store.column(statement("next_gold"), worker=worker, count=rules.gold_per_hit)
    items = store.column(statement("next_items"), worker=worker, count=rules.hit_size - len(gold))
    if not items:
        return None
    hit = store.run(
        "INSERT INTO hits (worker, expires_at) VALUES ($worker, $at)", worker=worker, at=expires_at
    ).lastrowid
    shuffled = SHUFFLER.sample(items + gold, len(items + gold))
    store.db.executemany(
        "INSERT INTO slots (item, worker, hit, position) VALUES (?, ?, ?, ?)",
        [(item, worker, hit, position) for position, item in enumerate(shuffled)],
    )
    store.db.executemany("UPDATE items SET shown = shown + 1 WHERE item = ?", zip(gold))
    store.recount(items)
    return hit


def submit(
    store: Store, rules: Rules, worker: int, hit: int, answers: Mapping[int, Sequence[Span]]
) -> bool:
    """Keep the answers, by position, however late. False if the HIT was in already: that stands."""
    with store.writing():
        found = store.row(
            "SELECT state FROM hits WHERE hit = $hit AND worker = $worker", hit=hit, worker=worker
        )
        if not found:
            raise UserError("That HIT is not yours. Reload the page.")
        if found["state"] == "submitted":
            return False
        items = hit_items(store, hit)
        if any(item["position"] not in answers for item in items):
            raise UserError('Every tweet needs an answer, if only "No entities".')
        store.db.executemany(
            "INSERT INTO answers (item, worker, spans) VALUES (?, ?, ?)",
            [(x["item"], worker, checked(answers[x["position"]], x, rules)) for x in items],
        )
        store.run("UPDATE hits SET state = 'submitted' WHERE hit = $hit", hit=hit)
        store.run("UPDATE workers SET hits = hits + 1 WHERE worker = $worker", worker=worker)
        store.recount(item["item"] for item in items)
    return True
