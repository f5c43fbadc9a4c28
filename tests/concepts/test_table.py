"""The shipped table, as a contributor might leave it."""

import random

import numpy as np
import polars as pl

from fieldmarks.tasks.concepts.aliases import all_aliases
from fieldmarks.tasks.concepts.matching import find_forms, index_of
from fieldmarks.tasks.concepts.table import TYPES, load_categories, load_concepts
from fieldmarks.tasks.screening.screen import Screen
from fieldmarks.tasks.text.coded import split_at_gaps


def names(rows):
    return rows["name"].to_list()


def test_every_concept_is_well_formed_and_distinct():
    concepts, categories = load_concepts(), load_categories()["category"].implode()
    assert len(concepts) >= 15_000
    assert (
        names(
            concepts.filter(pl.col("concept_id").is_duplicated() | pl.col("name").is_duplicated())
        )
        == []
    )
    assert names(concepts.filter(~pl.col("type").is_in(TYPES))) == []
    assert names(concepts.filter(~pl.col("category").is_in(categories))) == []
    assert names(concepts.filter(~pl.col("broader").is_in(concepts["name"].implode()))) == []
    assert all_aliases(concepts).filter(pl.col("alias").str.contains(r"^\s*$| = ")).is_empty()


def test_every_lower_category_can_be_a_tag():
    categories = load_categories()
    assert categories["parent"].null_count() == 25
    assert set(categories.drop_nulls("parent")["category"]) - set(load_concepts()["name"]) == set()


def test_nothing_shipped_names_a_withheld_attribute():
    shipped = pl.concat([load_concepts()["name"], load_categories()["category"].alias("name")])
    assert shipped.filter(~Screen().showable(shipped)).to_list() == []


def test_the_hashed_search_finds_what_a_plain_one_does():
    rng, letters = random.Random(0), "abcd"
    forms = sorted({" ".join(rng.choices(letters, k=rng.randint(1, 4))) for _ in range(40)})
    texts = [
        "".join(rng.choice(letters) + rng.choice([" "] * 5 + ["  "]) for _ in range(12)).strip()
        for _ in range(50)
    ]
    words, joined = split_at_gaps(pl.Series(texts))
    flat = words.spread(words.vocabulary)
    expected = {
        (start, end)
        for start in range(len(flat))
        for end in range(start + 1, min(start + 4, len(flat)) + 1)
        if " ".join(flat[start:end]) in forms and np.all(joined[start + 1 : end])
    }
    found = find_forms(words, joined, index_of(pl.DataFrame({"form": forms})))
    assert set(found.select("start", "end").rows()) == expected != set()
