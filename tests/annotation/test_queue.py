"""Who is given what, on a real SQLite store."""

import random
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from fieldmarks.tasks.annotation import hits, items, study, workers
from fieldmarks.tasks.annotation.rules import load_rules, rules_file
from fieldmarks.tasks.annotation.store import open_store, store_file
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.spans.spans import Span, labels_in
from tests.annotation.project import (
    answer,
    fill,
    honest,
    idle,
    rename,
    set_state,
    take,
    work,
    write_rules,
)

TABLES = ["project", "items", "workers", "hits", "slots", "answers"]


def states(store):
    return {state: count for state, count in items.count_states(store).items() if count}


def test_a_hit_has_five_tweets_one_gold_and_goes_to_two_workers(store, rules):
    fill(store, rules, 4, gold=1)
    assert sorted(work(store, rules, "ann")) == sorted(work(store, rules, "bo")) == [1, 2, 3, 4, 5]
    assert take(store, rules, "cy") is None
    assert states(store) == {"agreed": 4, "gold": 1}


def test_the_gold_item_takes_every_place_and_is_replaced_when_it_runs_out(store, rules):
    fill(store, rules, 405, gold=100)
    done = [work(store, rules, "ann") for _ in range(101)]
    assert {hit.index(max(hit)) for hit in done[:100]} == {0, 1, 2, 3, 4}
    assert sorted(done[100]) == [401, 402, 403, 404, 405]


def test_gold_with_a_label_that_the_page_lacks_is_not_shown(store, rules):
    fill(store, rules, 10, gold=1)
    store.run("""UPDATE items SET known = '[[0,1,"person"]]' WHERE state = 'gold'""")
    assert sorted(work(store, rules, "ann")) == [1, 2, 3, 4, 5]


def test_an_abandoned_hit_goes_to_another_worker_and_a_late_answer_is_still_kept(store, rules):
    fill(store, rules, 5)
    late, _ = take(store, rules, "ann"), take(store, rules, "bo")
    assert take(store, rules, "ann") == late
    assert take(store, rules, "cy") is None
    store.run("UPDATE hits SET expires_at = 0 WHERE hit = $hit", hit=late)
    assert len(work(store, rules, "cy")) == 5
    assert take(store, rules, "ann") is None
    answer(store, rules, "ann", late)
    assert states(store) == {"agreed": 5}


@pytest.mark.parametrize("lost_by", ["expiry", "pause"])
def test_two_workers_can_finish_a_hit_that_one_of_them_lost(store, rules, lost_by):
    fill(store, rules, 10)
    take(store, rules, "ann")
    if lost_by == "expiry":
        store.run("UPDATE hits SET expires_at = 0")
    else:
        set_state(store, "ann", "paused")
        set_state(store, "ann", "cleared")
    for name in "bo", "ann":
        work(store, rules, name, count=5)
    assert states(store) == {"agreed": 10}


def test_removed_gold_returns_to_the_workers(store, rules):
    fill(store, rules, 4, gold=1)
    work(store, rules, "ann")
    items.set_known(store, rules, 5, None)
    assert states(store) == {"open": 5}
    work(store, rules, "bo")
    assert states(store) == {"agreed": 5}


def test_a_label_in_use_is_renamed_only_with_its_old_name(bare, store, rules):
    fill(store, rules, 8, gold=2)
    work(store, rules, "ann", count=2)
    rename(bare, "PER", "MENSCH_Ü", saying_so=False)
    with pytest.raises(UserError, match=r'add was = \["PER"\]'):
        items.apply_rules(store, load_rules(bare))
    rename(bare, "PER", "MENSCH_Ü")
    for _ in range(2):
        items.apply_rules(store, renamed := load_rules(bare))
    work(store, renamed, "bo", count=2)  # From a page that still has the old name.
    assert states(store) == {"agreed": 8, "gold": 2}
    stored = store.column("SELECT spans FROM answers UNION SELECT known FROM fair_items")
    assert labels_in(map(items.decode, stored)) == ["LOC", "MENSCH_Ü"]


def test_a_label_that_nobody_has_used_can_simply_change(bare, store, rules):
    fill(store, rules, 5)
    work(store, rules, "ann")
    rename(bare, "EVENT", "DAY", saying_so=False)
    items.apply_rules(store, load_rules(bare))
    assert "DAY" in store.project["labels"]


def test_a_second_submission_changes_nothing(store, rules):
    fill(store, rules, 5)
    hit = take(store, rules, "ann")
    answer(store, rules, "ann", hit)
    answer(store, rules, "ann", hit, idle)
    assert [len(items.decode(x)) for x in store.column("SELECT spans FROM answers")] == [1] * 5
    assert workers.invite(store, "ann")["hits"] == 1


@pytest.mark.parametrize(
    "spans",
    [
        [(0, 9, "PER")],
        [(-1, 1, "PER")],
        [(2, 2, "PER")],
        [(0, 2, "PER"), (1, 3, "LOC")],
        [(0, 1, "")],
    ],
)
def test_a_bad_span_refuses_the_whole_hit(store, rules, spans):
    fill(store, rules, 5)
    hit = take(store, rules, "ann")
    given = {position: [] for position in range(4)} | {4: [Span(*x) for x in spans]}
    with pytest.raises(UserError, match="A span"):
        hits.submit(store, rules, 1, hit, given)
    assert store.column("SELECT * FROM answers") == []
    assert take(store, rules, "ann") == hit


def test_a_missing_answer_is_not_no_entities_and_a_hit_is_its_holders_alone(store, rules):
    fill(store, rules, 5)
    hit = take(store, rules, "ann")
    with pytest.raises(UserError, match="Every tweet"):
        hits.submit(store, rules, 1, hit, {0: []})
    with pytest.raises(UserError, match="not yours"):
        answer(store, rules, "bo", hit)


def test_a_dispute_gets_one_more_worker_and_then_waits_for_the_owner(store, rules):
    fill(store, rules, 5)
    work(store, rules, "ann")
    work(store, rules, "bo", idle)
    assert states(store) == {"disputed": 5}
    assert len(work(store, rules, "cy", lambda tokens: [Span(0, 5, "EVENT")])) == 5
    assert take(store, rules, "di") is None
    items.set_known(store, rules, 1, [], "settled")
    assert states(store) == {"disputed": 4, "settled": 1}


def test_a_third_worker_breaks_a_tie(store, rules):
    fill(store, rules, 5)
    for name, how in ("ann", honest), ("bo", idle), ("cy", honest):
        work(store, rules, name, how)
    assert states(store) == {"agreed": 5}


def test_pausing_requeues_and_keeps_answers_and_can_be_reversed(store, rules):
    fill(store, rules, 10)
    work(store, rules, "ann", count=2)
    work(store, rules, "bo")
    take(store, rules, "bo")
    set_state(store, "bo", "paused")
    assert take(store, rules, "bo") is None
    assert store.column("SELECT wanted FROM items") == [1] * 10
    set_state(store, "bo", "cleared")
    assert states(store) == {"agreed": 5, "open": 5}


def test_new_rules_apply_to_what_is_queued(store, rules):
    fill(store, rules, 5)
    work(store, rules, "ann")
    items.apply_rules(store, rules.model_copy(update={"workers_per_item": 1}))
    assert states(store) == {"agreed": 5}


@pytest.mark.parametrize("seed", range(5))
def test_whatever_happens_no_item_is_over_assigned_or_stranded(store, rules, seed):
    rng, names = random.Random(seed), "abcdefgh"
    fill(store, rules, 60, gold=3)

    def votes(item):
        sql = "SELECT spans FROM answers JOIN workers USING (worker) WHERE item = $item"
        return Counter(store.column(sql + " AND state != 'paused'", item=item))

    def needs(item):
        given = votes(item)
        if given.total() < 2:
            return 2 - given.total()
        return int(given.total() == 2 and len(given) == 2)

    holders = "SELECT count(*) FROM slots JOIN hits USING (hit) WHERE item = $i AND state = 'held'"
    held, seen = {}, Counter()
    for _ in range(200):
        name, step = rng.choice(names), rng.random()
        if step < 0.06:
            set_state(store, name, rng.choice(["paused", "cleared"]))
        elif step < 0.1:
            store.run("UPDATE hits SET expires_at = 0")
        elif name in held:
            answer(store, rules, name, held.pop(name), rng.choice([honest, honest, idle]))
        elif hit := take(store, rules, name):
            held[name], given = hit, [x["item"] for x in hits.hit_items(store, hit)]
            seen.update((name, item) for item in given)
            assert all(store.row(holders, i=x)[0] <= needs(x) for x in given if x <= 60)
    assert set(seen.values()) == {1}
    store.run("UPDATE hits SET expires_at = 0")
    for name in "xyz":
        work(store, rules, name, count=100)
    assert [item for item in range(1, 61) if needs(item)] == []


def test_a_store_of_version_1_is_migrated_whole(bare, rules):
    bare.private.mkdir()
    with closing(sqlite3.connect(store_file(bare))) as db:
        db.executescript(Path(__file__).with_name("store_1.sql").read_text())
        rows = {x: db.execute(f"SELECT * FROM {x}").fetchall() for x in TABLES}
    with open_store(bare) as store:
        items.apply_rules(store, rules)
        edits = store.column("SELECT owner_edit FROM items")
        assert edits == [None, "new", "seen", "new", None, None]
        for table, old in rows.items():
            new = [tuple(row)[: len(old[0])] for row in store.rows(f"SELECT * FROM {table}")]
            kept = slice(8) if table == "items" else slice(None)  # Up to `warehouse_known`.
            assert [row[kept] for row in new] == [row[kept] for row in old]
        assert study.completion_code(store, rules, workers.by_secret(store, "s2")) == "OWNCODE"
        assert work(store, rules, "ann") == [1]  # Version 1 had stranded it.
        assert store.row("PRAGMA user_version")[0] == 2


def test_a_newer_store_is_refused_untouched(bare):
    with open_store(bare) as store:
        store.run("PRAGMA user_version = 99")
    before = store_file(bare).read_bytes()
    with pytest.raises(UserError, match="newer Fieldmarks"), open_store(bare):
        pass
    assert store_file(bare).read_bytes() == before
    with closing(sqlite3.connect(store_file(bare))) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (99,)


def test_only_the_user_can_read_the_store(store, bare):
    assert {x.stat().st_mode & 0o777 for x in bare.private.glob("annotation.sqlite*")} == {0o600}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"hit_size": 0}, "hit_size: Input should be"),
        ({"gold_per_hit": 5}, "less than hit_size"),
        ({"hit_sise": 3}, "hit_sise: No such setting"),
        ({"completion_code": "abc"}, "double quotes"),
        ({"completion_url": '"app.example.org/done"'}, "must be a web address"),
    ],
)
def test_bad_rules_are_named(bare, values, message):
    write_rules(bare, **values)
    with pytest.raises(UserError, match=message):
        load_rules(bare)


def test_the_template_states_the_real_defaults(bare, rules):
    lines = rules_file(bare).read_text().splitlines()
    rules_file(bare).write_text("\n".join(x.removeprefix("# ") if " = " in x else x for x in lines))
    uncommented = load_rules(bare)
    assert uncommented.model_dump() == rules.model_dump()
    assert uncommented.model_fields_set == set(type(rules).model_fields)
