"""Worker scores: the poster's algorithm, and the faults that the default must not have."""

import random

import numpy as np
import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.crowd.agreement import score_workers
from fieldmarks.tasks.crowd.graph import REACH, WorkerGraph
from fieldmarks.tasks.crowd.records import Answer, Crowd
from fieldmarks.tasks.crowd.worker_agree import token_similarity
from fieldmarks.tasks.spans.spans import Span, tags_of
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


def flagged(crowd):
    return {worker for worker, score in scores(crowd).items() if score.is_spam}


def together(*crowds):
    tokens = {item: words for crowd in crowds for item, words in crowd.tokens.items()}
    return Crowd(tokens, [answer for crowd in crowds for answer in crowd.answers])


def passages(workers, count):
    """A job of highlighting, in which honest people seldom choose exactly the same words."""
    rng, tokens = random.Random(0), {f"passage {n}": list("abcdefghijkl") for n in range(count)}
    answers = [
        Answer(item, worker, [Span(rng.randrange(4), 12 - rng.randrange(4), "KEY")])
        for item in tokens
        for worker in rng.sample(workers, 5)
    ]
    return Crowd(tokens, answers)


def test_one_or_two_answers_convict_nobody():
    crowd = crowd_of(TRUTH, dict.fromkeys("abcdef", 0.05))
    busiest = sorted(range(200), key=lambda number: -len(TRUTH[number].spans))
    wrong = [Answer(str(number), "new", [Span(0, 1, "ODD")]) for number in busiest]
    assert flagged(Crowd(crowd.tokens, crowd.answers + wrong[:2])) == set()
    assert flagged(Crowd(crowd.tokens, crowd.answers + wrong[:6])) == {"new"}


@pytest.mark.parametrize("shared", [[], ["a"]], ids=["apart", "one worker in both"])
def test_a_hard_job_is_not_held_to_an_easy_ones_standard(shared):
    easy = joined_by(crowd_of(TRUTH, HONEST), ["idle"], lambda *_: [])
    hard = passages([*shared, *(f"w{n}" for n in range(20))], 60)
    assert flagged(together(easy, hard)) == {"idle"}


def test_an_unrelated_job_changes_nobodys_score():
    rare = [x if n % 15 == 0 else x._replace(spans=[]) for n, x in enumerate(sentences(600))]
    jobs = [
        crowd_of(TRUTH, {f"w{n}": 0.1 for n in range(20)}, per_item=3),
        crowd_of(rare, HONEST, prefix="rare "),
        passages(list("uvwxyz"), 30),
    ]
    apart = {worker: score for job in jobs for worker, score in agreement(job).items()}
    assert agreement(together(*jobs)) == pytest.approx(apart)


def test_a_worker_alone_is_flagged_for_failing_gold():
    crowd = joined_by(Crowd(crowd_of(TRUTH, HONEST).tokens, []), ["idle"], lambda *_: [])
    gold = {str(number): TRUTH[number].spans for number in range(10)}
    assert flagged(Crowd(crowd.tokens, crowd.answers, gold)) == {"idle"}


@pytest.mark.parametrize("size", [2 * REACH + 1, 2 * REACH + 2, 150])
def test_on_a_crowded_item_everyone_meets_a_sample_whatever_the_order(size):
    crowd = crowd_of(TRUTH[:3], {f"w{n}": 0.3 for n in range(size)})
    graph, again = (
        WorkerGraph.of(Crowd(crowd.tokens, answers)).graph
        for answers in (crowd.answers, crowd.answers[::-1])
    )
    assert {degree for _, degree in graph.degree} == {2 * REACH}
    for a, b, overlap in graph.edges(data="overlap"):
        assert (overlap.items, overlap) == (3, again.edges[a, b]["overlap"])
    for b in graph["w0"]:
        found = token_similarity(graph.edges["w0", b]["overlap"])
        assert found == pytest.approx(similarity(crowd, "w0", b, by_token=True))


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr("fieldmarks.tasks.crowd.graph.MOST_PAIRS", 5)
    with pytest.raises(UserError, match="More than 5 pairs"):
        scores(crowd_of(TRUTH, HONEST))
