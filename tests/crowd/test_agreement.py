"""Worker scores: the poster's algorithm, and the faults that the default must not have."""

import random

import numpy as np
import pytest

from fieldmarks.tasks.crowd.agreement import score_workers
from fieldmarks.tasks.crowd.graph import WorkerGraph
from fieldmarks.tasks.crowd.records import Answer, Crowd
from fieldmarks.tasks.ner.spans import Span, tags_of
from tests.crowd.simulated import at_random, crowd_of, joined_by, sentences

TRUTH = sentences(200)
HONEST = {"a": 0.05, "b": 0.15, "c": 0.3, "d": 0.5}
RING = [f"ring {n}" for n in range(8)]


def scores(crowd, scoring="trust"):
    return score_workers(WorkerGraph.of(crowd), scoring)


def agreement(crowd, scoring="trust"):
    return {worker: score.agreement for worker, score in scores(crowd, scoring).items()}


def similarity(crowd, a, b, by_token):
    ours, theirs = ({x.item_id: x.spans for x in crowd.answers if x.worker == w} for w in (a, b))
    shared = ours.keys() & theirs.keys()
    if by_token:
        tags = [
            [t for i in shared for t in tags_of(x[i], len(crowd.tokens[i]))] for x in (ours, theirs)
        ]
        return np.mean(np.equal(*tags))
    left, right = ({(i, span) for i in shared for span in x[i]} for x in (ours, theirs))
    return 2 * len(left & right) / (len(left) + len(right))


@pytest.mark.parametrize("scoring", ["worker-agree", "worker-agree-tokens"])
@pytest.mark.parametrize("seed", range(3))
def test_worker_agree_is_the_leading_eigenvector(scoring, seed):
    crowd = crowd_of(TRUTH, HONEST, per_item=2, seed=seed)
    matrix = np.array(
        [[similarity(crowd, a, b, "tokens" in scoring) for b in HONEST] for a in HONEST]
    )
    values, vectors = np.linalg.eig(matrix / matrix.sum(0))
    found = agreement(crowd, scoring)
    assert [found[worker] for worker in HONEST] == pytest.approx(abs(vectors[:, values.argmax()]))


def test_workers_rank_by_their_error_rate():
    found = agreement(crowd_of(TRUTH, HONEST, per_item=3))
    assert sorted(found, key=found.get, reverse=True) == list(HONEST)


def test_many_co_workers_earn_nothing():
    crowd = crowd_of(TRUTH, {f"w{n}": 0.2 for n in range(12)}, per_item=2)
    busy = crowd_of(TRUTH, {"busy": 0.35}, seed=1).answers
    items = {answer.item_id for answer in crowd.answers if answer.worker == "w0"}
    quiet = [x for x in crowd_of(TRUTH, {"quiet": 0}).answers if x.item_id in sorted(items)[:6]]
    crowd = Crowd(crowd.tokens, crowd.answers + busy + quiet)
    poster, default = agreement(crowd, "worker-agree"), agreement(crowd)
    assert poster["busy"] > poster["quiet"]
    assert default["busy"] < default["quiet"]


def test_marking_nothing_comes_last_and_is_flagged():
    idlers = [f"idle {n}" for n in range(6)]
    found = scores(joined_by(crowd_of(TRUTH, HONEST), idlers, lambda *_: []))
    assert {worker for worker, score in found.items() if score.is_spam} == set(idlers)
    assert max(found[worker].agreement for worker in idlers) < 0.05


def test_rare_entities_do_not_make_everyone_look_idle():
    truth = [x if n % 15 == 0 else x._replace(spans=[]) for n, x in enumerate(sentences(600))]
    found = scores(joined_by(crowd_of(truth, dict.fromkeys("abc", 0.1)), ["idle"], lambda *_: []))
    assert min(found[worker].agreement for worker in "abc") > 0.8
    assert found["idle"].is_spam


def test_groups_that_never_meet_are_on_one_scale():
    good = crowd_of(TRUTH, dict.fromkeys("ab", 0.05))
    poor = crowd_of(sentences(200, 1), dict.fromkeys("uvwxyz", 0.5), per_item=3, prefix="other ")
    found = agreement(Crowd(good.tokens | poor.tokens, good.answers + poor.answers))
    assert min(found["a"], found["b"]) > 0.9 > 0.8 > max(found[worker] for worker in "uvwxyz")


def ring_answers(kind):
    rng = random.Random(0)
    wrong = [at_random(sentence.tokens, rng) for sentence in TRUTH]
    swapped = {"PER": "LOC", "LOC": "ORG", "ORG": "PER"}
    return {
        "one pattern": lambda item, tokens: [Span(0, 1, "PER")],
        "shared sheet": lambda item, tokens: wrong[int(item)],
        "sloppy copies": lambda i, x: wrong[int(i)] if rng.random() < 0.8 else at_random(x, rng),
        "swapped labels": lambda i, x: [
            s._replace(label=swapped[s.label]) for s in TRUTH[int(i)].spans
        ],
    }[kind]


@pytest.mark.parametrize("kind", ["one pattern", "shared sheet", "sloppy copies", "swapped labels"])
def test_a_ring_twice_their_number_does_not_outrank_honest_workers(kind):
    found = agreement(joined_by(crowd_of(TRUTH, HONEST, per_item=3), RING, ring_answers(kind)))
    assert max(found[worker] for worker in RING) < min(found[worker] for worker in HONEST)


def test_flawless_workers_are_not_taken_for_a_ring():
    rng, flawless = random.Random(0), crowd_of(TRUTH, dict.fromkeys("abc", 0))
    found = scores(joined_by(flawless, "xy", lambda item, tokens: at_random(tokens, rng)))
    assert all(found[worker].agreement > 0.95 and found[worker].voice == 1 for worker in "abc")
    assert found["x"].is_spam


def test_gold_settles_what_agreement_cannot():
    crowd = joined_by(crowd_of(TRUTH, {"right": 0}), RING, ring_answers("swapped labels"))
    gold = {str(number): TRUTH[number].spans for number in range(10)}
    found = scores(Crowd(crowd.tokens, crowd.answers, gold))
    assert found["right"].agreement > 0.9 > 0.1 > found[RING[0]].agreement
    assert (found["right"].gold_items, found["right"].gold_accuracy) == (10, 1)
    assert found[RING[0]].gold_accuracy == sum(not spans for spans in gold.values()) / 10


def test_a_worker_alone_is_neither_trusted_nor_flagged():
    [score] = scores(crowd_of(TRUTH, {"alone": 0})).values()
    assert (score.agreement, score.is_spam, score.items) == (0.5, False, 200)


def test_answers_added_live_in_any_order_score_as_a_batch_does():
    crowd, live = crowd_of(TRUTH, HONEST, per_item=2), WorkerGraph()
    for number, answer in enumerate(random.Random(0).sample(crowd.answers, len(crowd.answers))):
        live.add(answer, crowd.tokens[answer.item_id])
        live.add(Answer(answer.item_id, answer.worker, []), crowd.tokens[answer.item_id])
        if number % 50 == 0:
            assert answer.worker in score_workers(live)
    found = {worker: score.agreement for worker, score in score_workers(live).items()}
    assert found == pytest.approx(agreement(crowd))
