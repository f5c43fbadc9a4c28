"""One rule for keys and plurals, in Polars and in the macros that search."""

import random

import polars as pl
import pytest

from fieldmarks.tasks.db.connection import connect
from fieldmarks.tasks.screening.keys import NOT_PLURALS, tag_keys, with_forms

ENDINGS = ["", "s", "e", "es", "y", "ys", "ie", "ies"]
WORDS = [
    *NOT_PLURALS,
    "new",
    "good",
    "bus",
    "gas",
    "virus",
    "campus",
    "bonus",
    "abus",
    "C++",
    "Café",
]


@pytest.fixture
def db(workspace):
    with connect(workspace, read_only=True) as db:
        yield db


def made_up_stems(count):
    rng = random.Random(0)
    letters = ["a", "i", "u", "y", "s", "ch", "sh", "x", "to", "p", "é", "1", "T", " ", "-", "#"]
    return ["".join(rng.choices(letters, k=rng.randint(1, 5))) for _ in range(count)]


def test_sql_gives_the_same_keys(db):
    words = [stem + ending for stem in WORDS + made_up_stems(2000) for ending in ENDINGS]
    query = "SELECT word, internal.singular(internal.squash(word)) FROM unnest(?) AS words(word)"
    assert dict(db.execute(query, [words]).fetchall()) == dict(
        zip(words, tag_keys(words), strict=True)
    )


def test_the_forms_of_a_word_are_those_with_its_key(db):
    stems = (
        "pupp beach box class tomato photo movi plan car new good window virus ti sk toy".split()
    )
    words = [stem + ending for stem in stems for ending in ENDINGS]
    real = (
        "puppy puppies beach beaches boxes class classes tomato tomatoes photos movie movies plan"
    )
    real += " plans plane planes car cares new news good goods virus viruses tie ties skies toys"
    keys = dict(zip(words, tag_keys(words), strict=True))
    same = {(one, two) for one in real.split() for two in real.split() if keys[one] == keys[two]}
    query = """SELECT one, two FROM unnest($1) AS a(one), unnest($1) AS b(two)
               WHERE regexp_full_match(two, internal.forms(one))"""
    assert set(db.execute(query, [real.split()]).fetchall()) == same
    forms = with_forms(pl.DataFrame({"word": list(keys), "key": list(keys.values())}))
    assert (
        set(
            forms.filter(pl.all_horizontal(pl.col("word", "form").is_in(real.split())))
            .select("word", "form")
            .rows()
        )
        == same
    )
