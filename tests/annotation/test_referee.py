"""Live scoring and pausing."""

import random

import pytest

from benchmarks.annotation_workers import SPAMMERS
from fieldmarks.tasks.annotation import items, workers
from fieldmarks.tasks.annotation.queries import take_in
from fieldmarks.tasks.annotation.referee import Referee
from fieldmarks.tasks.annotation.rules import load_rules
from fieldmarks.tasks.annotation.store import open_store
from fieldmarks.tasks.crowd.agreement import score_workers
from fieldmarks.tasks.crowd.consensus import aggregate
from fieldmarks.tasks.crowd.graph import WorkerGraph
from fieldmarks.tasks.crowd.queries import load_crowd
from fieldmarks.tasks.spans.spans import Sentence
from tests.annotation.project import fill, honest, idle, make_gold, rename, work


def rounds(store, rules, count, **crowd):
    referee = Referee(store, rules)
    for _ in range(count):
        for name, how in crowd.items():
            work(store, rules, name, how)
            referee.review()
    return referee


def paused(store):
    return store.column("SELECT name FROM workers WHERE state = 'paused'")


@pytest.mark.parametrize("gold", [0, 6])
@pytest.mark.parametrize("kind", SPAMMERS)
def test_a_spammer_is_paused_within_five_hits_and_nobody_else(store, rules, kind, gold):
    fill(store, rules, 120, gold)
    spammer = SPAMMERS[kind](rules.label_names, random.Random(1))
    rounds(store, rules, 5, ann=honest, bo=honest, spam=lambda x: spammer(Sentence(x, [])))
    assert paused(store) == ["spam"]
    assert "Agreement 0." in workers.invite(store, "spam")["reason"]


def test_gold_alone_convicts_a_lone_spammer(store, rules):
    fill(store, rules, 40, gold=5)
    rounds(store, rules, 5, spam=idle)
    assert paused(store) == ["spam"]


def test_finding_the_names_under_the_wrong_label_is_not_spam(store, rules):
    def confused(tokens):
        return [span._replace(label="ORG") for span in honest(tokens)]

    fill(store, rules, 120, gold=6)
    rounds(store, rules, 6, ann=honest, bo=honest, cy=confused)
    assert workers.invite(store, "cy")["agreement"] < 0.1
    assert paused(store) == []


def test_marking_nothing_is_no_offence_where_there_is_nothing(store, rules):
    fill(store, rules, 200)
    spammer = SPAMMERS["random"](rules.label_names, random.Random(1))
    rounds(store, rules, 15, ann=idle, bo=idle, spam=lambda x: spammer(Sentence(x, [])))
    assert not {"ann", "bo"} & set(paused(store))


def test_a_worker_whom_the_owner_cleared_stays_cleared(store, rules):
    fill(store, rules, 60, gold=8)
    rounds(store, rules, 5, spam=idle)
    with store.writing():
        workers.set_state(store, 1, "cleared")
    rounds(store, rules, 2, spam=idle)
    assert workers.invite(store, "spam")["hits"] >= 6
    assert paused(store) == []


def test_scoring_goes_on_when_every_answered_item_has_become_gold(store, rules):
    fill(store, rules, 5)
    referee = rounds(store, rules, 1, ann=honest, bo=idle)
    make_gold(store, rules, 5)
    assert {name: x.gold_accuracy for name, x in referee.review().items()} == {"ann": 1, "bo": 0}


def test_a_settled_dispute_decides_the_answer_but_tests_nobody(workspace, rules):
    with open_store(workspace) as store:
        fill(store, rules, 4, gold=1)
        referee = rounds(store, rules, 1, ann=honest, bo=idle)
        items.set_known(store, rules, 1, [], "settled")
        live = referee.review()
        take_in(workspace, store)
    crowd = load_crowd(workspace)
    batch = score_workers(WorkerGraph.of(crowd))
    for scores in live, batch:
        assert [(x.gold_items, x.gold_accuracy) for x in scores.values()] == [(1, 1), (1, 0)]
    assert sum(not spans for spans in aggregate(crowd, batch, "weighted").spans()) == 1


def test_a_renamed_label_makes_nobody_a_spammer(workspace, rules):
    def renamed(tokens):
        return [x._replace(label=x.label.replace("PER", "HUMAN")) for x in honest(tokens)]

    with open_store(workspace) as store:
        fill(store, rules, 40, gold=5)
        rounds(store, rules, 10, ann=honest)
        take_in(workspace, store)
        rename(workspace, "PER", "HUMAN")
        items.apply_rules(store, rules := load_rules(workspace))
        rounds(store, rules, 10, bo=renamed)
        take_in(workspace, store)
    crowd = load_crowd(workspace)
    assert crowd.labels == ["HUMAN", "LOC"]
    assert min(x.agreement for x in score_workers(WorkerGraph.of(crowd)).values()) > 0.9


def test_pausing_can_be_turned_off(store, rules):
    fill(store, rules, 40, gold=5)
    rounds(store, rules.model_copy(update={"pause_spammers": False}), 5, spam=idle)
    assert paused(store) == []
    assert workers.invite(store, "spam")["gold_accuracy"] == 0


def test_live_scores_equal_the_batch_flows_even_after_a_settlement(workspace, rules):
    rng = random.Random(0)
    with open_store(workspace) as store:
        fill(store, rules, 60, gold=4)
        crowd = {"ann": honest, "bo": lambda x: honest(x) * (rng.random() < 0.7), "cy": honest}
        referee = rounds(store, rules, 4, **crowd)
        disputed = store.column("SELECT item FROM answers WHERE spans = '[]'")
        items.set_known(store, rules, min(disputed), [], "settled")
        live = referee.review()
        take_in(workspace, store)
    batch = score_workers(WorkerGraph.of(load_crowd(workspace)))
    assert batch["bo"].agreement < batch["ann"].agreement
    for name in crowd:
        assert live[name] == pytest.approx(batch[name])
