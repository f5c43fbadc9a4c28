"""Choosing tweets, and knowing when to stop."""

import random

import numpy as np
import pytest

from fieldmarks.tasks.annotation.duplicates import ALIKE, Distinct
from fieldmarks.tasks.annotation.selection import choose
from fieldmarks.tasks.annotation.stopping import Round, has_flattened, lead
from fieldmarks.tasks.spans.scoring import f1
from fieldmarks.tasks.spans.spans import Span
from fieldmarks.tasks.spans.tokens import tokenise


def chosen(texts, count, known=()):
    """With a recogniser that is unsure of capitalised words, and sure of the rest."""
    tweets = list(map(tokenise, texts))
    marginals = [np.array([[0.5, 0.5] if x.istitle() else [1, 0] for x in t]) for t in tweets]
    return [texts[number] for number in choose(tweets, marginals, map(tokenise, known), count)]


def test_doubt_per_token_decides():
    texts = ["all quiet here", "it was a long way to Marlby that day", "met Ada today"]
    assert chosen(texts, 3) == texts[::-1]


def test_a_round_is_not_spent_on_one_name():
    texts = ["met Ada today", "call Ada back", "is Ada home", "off to see Marlby"]
    assert chosen(texts, 2) == ["met Ada today", "off to see Marlby"]


def test_near_duplicates_and_wordless_tweets_are_left_out():
    known = ["I just ran 5.2 km with RunPal https://t.co/a"]
    texts = [
        "RT @wren: i just ran 11 km with #runpal!",
        "🚲 https://t.co/b",
        "new Bike",
        "New bike",
    ]
    assert chosen(texts, 4, known) == ["new Bike"]


@pytest.mark.parametrize("seed", range(3))
def test_the_index_agrees_with_comparing_every_pair(seed):
    rng, distinct, kept = random.Random(seed), Distinct(), []
    vocabulary = [letter * rng.randint(1, 4) for letter in "abcdefghijklmnopqr"]
    for _ in range(400):
        words = set(rng.sample(vocabulary, rng.randint(1, 15)))
        is_new = all(len(words & x) / len(words | x) < ALIKE for x in kept)
        assert distinct.admit(sorted(words)) == is_new
        kept += [words] * is_new
    assert 20 < len(kept) < 380


def test_a_lead_is_the_difference_in_f1_and_is_surer_with_more_sentences():
    truth = [[Span(0, 1, "PER")]] * 40
    ours, theirs = truth[:30] + [[]] * 10, [[]] * 20 + truth[:20]
    gain, error = lead(truth, ours, theirs)
    assert gain == pytest.approx(f1(truth, ours) - f1(truth, theirs))
    assert lead(truth * 16, ours * 16, theirs * 16)[1] == pytest.approx(error / 4, rel=0.25)


@pytest.mark.parametrize(
    ("history", "flat"),
    [
        ([("1", 5, 1), ("2", 0.2, 0.5), ("3", -1, 1)], True),
        ([("1", 0, 0.5), ("2", 5, 1), ("3", 0, 0.5)], False),
        ([("1", 0, 3), ("2", 0, 3)], False),  # too noisy to tell
        ([("1", 0, 0), ("1", 0, 0)], False),  # one model, seen twice
        ([("1", None, None), ("2", 0, 0)], False),
    ],
)
def test_the_curve_is_flat_after_two_sure_small_gains(history, flat):
    assert has_flattened([Round(100, name, 50, *gain) for name, *gain in history]) == flat
