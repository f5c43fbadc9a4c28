"""The loop's flow, gold in both directions, and forgetting."""

import pytest

from fieldmarks.flows.continue_labelling import continue_labelling
from fieldmarks.tasks import labelling
from fieldmarks.tasks.annotation import hits, items, workers
from fieldmarks.tasks.annotation.rules import load_rules
from fieldmarks.tasks.annotation.stocking import stock
from fieldmarks.tasks.annotation.store import open_store, store_file
from fieldmarks.tasks.crowd.reading import Options, read_labels
from fieldmarks.tasks.ner.spans import Span
from fieldmarks.tasks.warehouse.annotation import take_in
from fieldmarks.tasks.warehouse.crowd import add_labels, load_crowd
from fieldmarks.tasks.warehouse.forget_request import forget
from tests.annotation.project import (
    answer,
    honest,
    idle,
    import_texts,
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
        with store.writing():
            workers.set_state(store, 1, state)
        changes = take_in(workspace, store)
        assert {x.worker for x in load_crowd(workspace).answers} == voters
    assert changes["answers replaced"] == 5


def test_the_latest_gold_answer_wins_whether_imported_or_made_on_the_page(
    workspace, store, tmp_path
):
    rules = start(workspace, store, {"wren": texts(4)})

    def import_gold(label):
        (path := tmp_path / "gold.conll").write_text(f"met\tO\nAda\tB-{label}\n")
        add_labels(workspace, [read_labels(path, Options(gold=True))])

    def known():
        take_in(workspace, store)
        (on_page,) = store.column("SELECT known FROM items WHERE state = 'gold'")
        assert list(load_crowd(workspace).gold.values()) == [items.decode(on_page)]
        return items.decode(on_page)

    import_gold("PER")
    assert known() == [(1, 2, "PER")]
    assert len(work(store, rules, "ann")) == 5
    items.set_known(store, rules, 5, [Span(1, 2, "ORG")])
    stock(workspace, store, rules)
    assert known() == [(1, 2, "ORG")]
    import_gold("LOC")
    assert known() == [(1, 2, "LOC")]


def test_forgetting_reaches_the_store_and_its_log_while_it_is_in_use(workspace, store):
    theirs = texts(30, seed=1)
    rules = start(workspace, store, {"wren": texts(30), "tobi": theirs})
    work(store, rules, "ann", count=12)
    take_in(workspace, store)
    held = take(store, rules, "bo")

    def traces():
        files = b"".join(x.read_bytes() for x in workspace.private.glob("annotation.sqlite*"))
        return sum(text.encode() in files for text in theirs)

    assert traces() == 30
    forget(workspace, ["tobi"], [])
    assert traces() == 0
    answer(store, rules, "bo", held)
    take_in(workspace, store)
    crowd = load_crowd(workspace)
    assert sorted(" ".join(tokens) for tokens in crowd.tokens.values()) == sorted(texts(30))
    assert len(crowd.answers) == 30 + len(hits.hit_items(store, held))
