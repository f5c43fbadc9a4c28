"""The loop's flow, gold in both directions, and forgetting."""

import random
import shutil

import pytest

from fieldmarks.app.annotation.background import stock
from fieldmarks.flows.continue_labelling import continue_labelling
from fieldmarks.flows.forget import forget
from fieldmarks.tasks.annotation import hits, items
from fieldmarks.tasks.annotation import tasks as labelling
from fieldmarks.tasks.annotation.queries import compare_known, page_labels, take_in
from fieldmarks.tasks.annotation.rules import load_rules
from fieldmarks.tasks.annotation.store import open_store, store_file
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.crowd.queries import add_labels, load_crowd
from fieldmarks.tasks.crowd.reading import Options, read_labels
from fieldmarks.tasks.forgetting.unimport import unimport
from fieldmarks.tasks.ner import promotion, versions
from fieldmarks.tasks.spans.spans import Span
from tests.annotation.project import (
    answer,
    honest,
    idle,
    import_texts,
    rename,
    set_state,
    take,
    texts,
    work,
    write_rules,
)


@pytest.fixture
def store(workspace):
    with open_store(workspace) as opened:
        yield opened


def start(workspace, store, tweets, **values):
    import_texts(workspace, **tweets)
    write_rules(workspace, **values)
    items.apply_rules(store, rules := load_rules(workspace))
    stock(workspace, store, rules)
    return rules


def label_all(store, rules, how=honest):
    for name in "ann", "bo":
        work(store, rules, name, how, count=1000)


def import_gold(workspace, label):
    (path := workspace.root.parent / "gold.conll").write_text(f"met\tO\nAda\tB-{label}\n")
    add_labels(workspace, [read_labels(path, Options(gold=True))])


def test_a_workspace_without_a_page_is_left_alone(prefect_server, workspace):
    continue_labelling(workspace.root)
    assert not store_file(workspace).exists()
    assert not workspace.results.exists()


def test_the_loop_waits_then_draws_at_random_then_spends_its_budget(
    prefect_server, workspace, store, published
):
    rules = start(workspace, store, {"wren": texts(40)}, round_size=10, label_budget=15)
    assert "10 tweets are still waiting" in continue_labelling(workspace.root).notes[-1]
    label_all(store, rules)
    assert continue_labelling(workspace.root).notes[-1] == "Queued 5 more tweets, drawn at random."
    label_all(store, rules)
    assert "budget is spent" in continue_labelling(workspace.root).notes[-1]
    assert "budget is spent" in store.project["loop_note"]
    assert continue_labelling(workspace.root).counts["answers added"] == 0
    rounds = published(
        workspace, "SELECT items, queued, outcome FROM labelling_rounds ORDER BY round"
    )
    assert rounds == [(10, 5, "queued"), (15, 0, "budget")]
    linked = "SELECT count(*) FROM crowd_items JOIN tweets USING (tweet_id, text)"
    assert published(workspace, linked) == [(15,)]
    everything = workspace.results.read_bytes()
    secrets = [*store.column("SELECT secret FROM workers"), *store.project[:2]]
    assert [secret for secret in secrets if secret.encode() in everything] == []


def test_the_loop_trains_and_chooses_until_the_curve_is_flat(
    prefect_server, workspace, store, monkeypatch
):
    # Five names are soon learnt, so a few held-out entities are enough to see it.
    monkeypatch.setattr(labelling, "FEWEST_HELD_OUT", 3)
    rules = start(workspace, store, {"wren": texts(300)}, round_size=80, fewest_to_train=50)
    label_all(store, rules)
    assert (
        continue_labelling(workspace.root).notes[-1].endswith("80 more tweets, chosen by model 1.")
    )
    label_all(store, rules)
    assert "curve has flattened" in continue_labelling(workspace.root).notes[-1]
    assert store.project["queued"] == 160
    write_rules(workspace, round_size=200, stop_when_flat=False)
    assert continue_labelling(workspace.root).counts["tweets queued"] == 140
    assert not (workspace.models / "3").exists()


def test_scores_consensus_and_model_follow_pauses_and_gold_edits(
    prefect_server, workspace, store, published, monkeypatch
):
    def loop():
        continue_labelling(workspace.root)
        scored = published(workspace, "SELECT worker, gold_accuracy FROM workers")
        found = published(workspace, "SELECT label FROM consensus")
        return dict(scored), sorted(found), versions.current_name(workspace)

    rules = start(workspace, store, {"wren": texts(30)}, fewest_to_train=20, label_budget=30)
    label_all(store, rules)
    right = honest(items.tokens_of(store.row("SELECT * FROM items WHERE item = 1")))
    items.set_known(store, rules, 1, right)
    monkeypatch.setattr(promotion, "compare", lambda *_: promotion.Comparison(9, 90, 80))
    first = loop()
    assert (first[0], len(first[1]), first[2]) == ({"ann": 1, "bo": 1}, 30, "1")

    with monkeypatch.context() as patch:
        # A model of the labels as they are wins even if it scores worse.
        patch.setattr(promotion, "compare", lambda *_: promotion.Comparison(9, 80, 90))
        set_state(store, "bo", "paused")
        items.set_known(store, rules, 1, [])
        scored, found, model = loop()
        assert (scored, model) == ({"ann": 0}, "2")
        assert len(found) < 30
        set_state(store, "bo", "cleared")
        items.set_known(store, rules, 1, right)
        assert loop() == first

    versions.make_current(workspace, "2")
    assert loop()[2] == "2"
    for name in "ann", "bo":
        set_state(store, name, "paused")
    items.set_known(store, rules, 1, None)
    assert loop() == ({}, [], "shipped")
    for name in "ann", "bo":
        set_state(store, name, "cleared")
    items.set_known(store, rules, 1, right)
    assert loop() == first


def test_the_loop_says_when_only_duplicates_are_left(prefect_server, workspace, store):
    copies = [f"{text} https://t.co/{n}" for n in range(3) for text in texts(4)]
    label_all(store, start(workspace, store, {"wren": copies}, fewest_to_train=1), idle)
    untrained, stopped = continue_labelling(workspace.root).notes
    assert "No model yet" in untrained
    assert "every stored tweet" in stopped
    assert store.project["queued"] == 4


def test_a_paused_workers_answers_are_kept_but_count_only_once_reversed(workspace, store):
    label_all(store, start(workspace, store, {"wren": texts(5)}))
    for state, voters in ("paused", {"bo"}), ("cleared", {"ann", "bo"}):
        set_state(store, "ann", state)
        changes = take_in(workspace, store)
        assert {x.worker for x in load_crowd(workspace).answers} == voters
    assert changes["answers replaced"] == 5


def test_the_latest_gold_answer_wins_whether_imported_or_made_on_the_page(workspace, store):
    rules = start(workspace, store, {"wren": texts(4)})

    def known():
        take_in(workspace, store)
        compare_known(workspace, store)
        (on_page,) = store.column("SELECT known FROM items WHERE state = 'gold'")
        assert list(load_crowd(workspace).gold.values()) == [items.decode(on_page)]
        return items.decode(on_page)

    import_gold(workspace, "PER")
    assert known() == [(1, 2, "PER")]
    assert len(work(store, rules, "ann")) == 5
    items.set_known(store, rules, 5, [Span(1, 2, "ORG")])
    stock(workspace, store, rules)
    assert known() == [(1, 2, "ORG")]
    import_gold(workspace, "LOC")
    assert known() == [(1, 2, "LOC")]


def test_removed_gold_leaves_the_warehouse_and_stays_out_until_imported_again(workspace, store):
    import_gold(workspace, "PER")
    rules = start(workspace, store, {"wren": texts(4)})
    items.set_known(store, rules, 2, [])
    take_in(workspace, store)
    for item in 1, 2:
        items.set_known(store, rules, item, None)
    for _ in range(2):
        take_in(workspace, store)
        compare_known(workspace, store)
        assert load_crowd(workspace).gold == {}
        assert list(page_labels(store).gold.values()) == [None, None]
    assert sorted(work(store, rules, "ann")) == [2, 3, 4, 5]
    import_gold(workspace, "PER")
    stock(workspace, store, rules)
    assert store.column("SELECT item FROM items WHERE state = 'gold'") == [1]


def test_gold_that_leaves_the_warehouse_leaves_the_page_unless_it_is_the_owners(workspace, store):
    import_gold(workspace, "PER")
    rules = start(workspace, store, {"wren": texts(4)})
    items.set_known(store, rules, 2, [])
    take_in(workspace, store)
    compare_known(workspace, store)
    unimport(workspace, [workspace.root.parent / "gold.conll"])
    take_in(workspace, store)
    assert store.column("SELECT state FROM items ORDER BY item LIMIT 2") == ["retired", "gold"]
    assert list(load_crowd(workspace).gold.values()) == [[]]


def test_the_owners_last_word_arrives_through_edits_mid_run_and_dropped_runs(
    workspace, store, tmp_path
):
    import_gold(workspace, "PER")
    rules, rng = start(workspace, store, {"wren": texts(1)}), random.Random(0)
    said = {1: ([Span(1, 2, "PER")], "gold"), 2: (None, "gold")}
    keys = dict(map(tuple, store.rows("SELECT item, item_id FROM items")))

    def edit():
        item, spans = rng.choice([1, 2]), rng.choice([None, [], [Span(1, 2, "PER")]])
        said[item] = spans, rng.choice(["gold", "settled"])
        items.set_known(store, rules, item, *said[item])

    for _ in range(12):
        edit()
        shutil.copyfile(workspace.database, tmp_path / "before")
        take_in(workspace, store)
        crowd = load_crowd(workspace)
        given = {keys[item]: x for item, x in said.items() if x[0] is not None}
        assert crowd.gold == {key: spans for key, (spans, _) in given.items()}
        assert crowd.settled == {key for key, (_, kind) in given.items() if kind == "settled"}
        edit()
        if rng.random() < 0.3:
            shutil.copyfile(tmp_path / "before", workspace.database)
        else:
            compare_known(workspace, store)


def test_a_label_that_imported_gold_shares_with_answers_cannot_be_renamed(workspace, store):
    import_gold(workspace, "PER")
    work(store, start(workspace, store, {"wren": texts(4)}), "ann")
    rename(workspace, "PER", "HUMAN")
    with pytest.raises(UserError, match="imported gold uses it too"):
        items.apply_rules(store, load_rules(workspace))


def test_forgetting_reaches_the_store_and_its_log_while_it_is_in_use(
    prefect_server, workspace, store
):
    theirs = texts(30, seed=1)
    rules = start(workspace, store, {"wren": texts(30), "tobi": theirs})
    work(store, rules, "ann", count=12)
    take_in(workspace, store)
    held = take(store, rules, "bo")

    def traces():
        files = b"".join(x.read_bytes() for x in workspace.private.glob("annotation.sqlite*"))
        return sum(text.encode() in files for text in theirs)

    assert traces() == 30
    forget(["tobi"], workspace=workspace.root)
    assert traces() == 0
    answer(store, rules, "bo", held)
    take_in(workspace, store)
    crowd = load_crowd(workspace)
    assert sorted(" ".join(tokens) for tokens in crowd.tokens.values()) == sorted(texts(30))
    assert len(crowd.answers) == 30 + len(hits.hit_items(store, held))
