import random
from collections import Counter
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest

from fieldmarks.tasks.crowd.agreement import score_workers
from fieldmarks.tasks.crowd.consensus import aggregate
from fieldmarks.tasks.crowd.graph import WorkerGraph
from fieldmarks.tasks.crowd.records import Answer, Crowd, Scoring
from fieldmarks.tasks.spans.scoring import f1
from fieldmarks.tasks.spans.spans import Span
from tests.crowd.simulated import at_random, crowd_of, joined_by, sentences

TRUTH = sentences(300)
CROWD = crowd_of(TRUTH, {"a": 0.1, "b": 0.3, "c": 0.5, "d": 0.6, "e": 0.7}, per_item=3)


def consensus(crowd, method="sequence"):
    return aggregate(crowd, score_workers(WorkerGraph.of(crowd)), method)


def quality(crowd, method="sequence"):
    return f1((sentence.spans for sentence in TRUTH), consensus(crowd, method).spans())


def test_each_method_improves_on_the_one_before():
    scores = [quality(CROWD, method) for method in ("majority", "weighted", "sequence", "full")]
    assert all(later > earlier + 1 for earlier, later in pairwise(scores)), scores


def test_majority_is_the_commonest_answer_and_a_tie_is_no_entity():
    rng = random.Random(0)
    votes = [rng.choices(["O", "PER", "LOC"], k=rng.randint(1, 6)) for _ in range(200)]
    answers = [
        Answer(str(item), str(worker), [] if vote == "O" else [Span(0, 1, vote)])
        for item, cast in enumerate(votes)
        for worker, vote in enumerate(cast)
    ]
    found = consensus(Crowd({str(item): ["x"] for item in range(200)}, answers), "majority").spans()
    for cast, spans in zip(map(Counter, votes), found, strict=True):
        winner = spans[0].label if spans else "O"
        assert cast[winner] == max(cast.values())
        assert winner == "O" or cast["O"] < cast[winner]


def test_item_ids_do_not_change_the_consensus():
    renamed = {item: f"item {9999 - int(item):x}" for item in CROWD.tokens}
    answers = [answer._replace(item_id=renamed[answer.item_id]) for answer in CROWD.answers]
    other = Crowd({renamed[item]: tokens for item, tokens in CROWD.tokens.items()}, answers)
    assert consensus(other).entities() == consensus(CROWD).entities()


@pytest.mark.parametrize("answer", [[], [Span(0, 1, "PER")]], ids=["idle", "pattern"])
def test_five_spammers_cost_nothing(answer):
    assert quality(joined_by(CROWD, "vwxyz", lambda *_: answer)) > quality(CROWD) - 0.5


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("method", ["majority", "weighted", "sequence"])
def test_spans_are_valid_whatever_the_votes(seed, method):
    rng, tokens = random.Random(seed), {str(n): x.tokens for n, x in enumerate(TRUTH[:20])}

    def answer(item, tokens):
        return [x._replace(end=rng.randint(x.end, len(tokens))) for x in at_random(tokens, rng)]

    found = consensus(joined_by(Crowd(tokens, []), "abc", answer), method).entities()
    for words, entities in zip(tokens.values(), found, strict=True):
        edges = [0, *(edge for span, _ in entities for edge in span[:2]), len(words)]
        assert edges == sorted(edges)
        assert all(span.start < span.end and 0 <= sure <= 1 for span, sure in entities)


def test_confidence_is_higher_where_the_consensus_is_right():
    pairs = zip(TRUTH, consensus(CROWD).entities(), strict=True)
    judged = [(span in truth.spans, sure) for truth, found in pairs for span, sure in found]
    right, wrong = (np.mean([sure for ok, sure in judged if ok == x]) for x in (True, False))
    assert right > wrong + 0.1


def test_gold_overrules_every_worker():
    odd = [Span(0, 2, "ODD")]
    found = consensus(Crowd(CROWD.tokens, CROWD.answers, {"7": odd}))
    assert found.spans()[7] == odd
    assert found.weights[7] == 1


def test_an_item_weighs_as_much_as_its_workers_are_trusted():
    crowd = joined_by(CROWD, ["idle"], lambda *_: [])
    extra = dict.fromkeys(("a", "e", "idle", "nobody"), TRUTH[0].tokens)
    answers = [Answer(worker, worker, []) for worker in ("a", "e", "idle")]
    found = consensus(Crowd(crowd.tokens | extra, crowd.answers + answers))
    good, poor, idle, nobody = found.weights[-4:]
    assert good > poor > idle == nobody == 0
    assert [example.weight for example in found.corpus().examples[-2:]] == [good, poor]


def test_a_crowd_that_marks_nothing_has_an_empty_consensus():
    crowd = joined_by(Crowd({"1": ["so", "it", "is"]}, []), "ab", lambda *_: [])
    assert consensus(crowd, "full").spans() == [[]]


def test_thousands_of_workers_on_three_items_are_scored_and_combined():
    truth = [sentence for sentence in TRUTH if sentence.spans][:3]
    crowd = crowd_of(truth, {f"w{n}": 0.6 if n % 2 else 0.1 for n in range(2000)})
    workers = WorkerGraph.of(crowd)
    assert workers.graph.number_of_edges() < 30 * 2000
    for scoring in get_args(Scoring):
        scores = score_workers(workers, scoring)
        good, poor = (np.mean([scores[f"w{n}"].weight for n in range(i, 2000, 2)]) for i in (0, 1))
        assert good > poor
        for method in ("majority", "weighted", "sequence"):
            assert aggregate(crowd, scores, method).spans() == [x.spans for x in truth]
