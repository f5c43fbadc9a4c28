"""One key for the ways of writing one thing.

The macro `internal.singular` repeats the rule, since published results must search without Python.
tests/screening/test_keys.py holds the two equal.
"""

import polars as pl

NOT_PLURALS = ["news", "aids", "windows", "goods", "means", "mars", "trans", "blues", "maths"]
# Applied in turn.
PLURALS = [
    (r"(..)ies?$", "${1}y"),
    (r"(.(?:ch|sh|x|ss|to)|^bus|^gas|virus|campus|bonus)es?$", "${1}"),
    (r"(..[^siu])s$", "${1}"),
]


def squash(text: pl.Expr) -> pl.Expr:
    """Lower case, with only what a hashtag could hold."""
    return text.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}\p{M}+]+", "")


def singular(squashed: pl.Expr) -> pl.Expr:
    """Drop a plural ending. The result is a key, not a word: `movies` and `movie` give `movy`."""
    shortened = squashed
    for ending, replacement in PLURALS:
        shortened = shortened.str.replace(ending, replacement)
    return pl.when(squashed.is_in(NOT_PLURALS)).then(squashed).otherwise(shortened)


def tag_key(text: pl.Expr) -> pl.Expr:
    """`#SeaSlugs`, `sea slug` and `sea-slug` all give `seaslug`."""
    return singular(squash(text))


def tag_keys(texts: list[str]) -> list[str]:
    column = pl.Series("text", texts, dtype=pl.String)
    return column.to_frame().select(tag_key(pl.col("text"))).to_series().to_list()


def with_forms(keyed: pl.DataFrame) -> pl.DataFrame:
    """Each row once for each squashed `form` that has its `key`: `puppy`, `puppies` and so on."""
    key = pl.col("key")
    guesses = [key + ending for ending in ("", "s", "e", "es")]
    guesses += [key.str.head(-1) + ending for ending in ("ie", "ies")]
    guessed = keyed.with_columns(form=pl.concat_list(guesses)).explode("form")
    return guessed.filter(singular(pl.col("form")) == key)
