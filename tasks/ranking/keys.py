"""One key for the ways of writing one thing."""

import polars as pl

NOT_PLURALS = ["news", "aids", "windows", "goods", "means", "mars", "trans", "blues", "maths"]


def squash(text: pl.Expr) -> pl.Expr:
    """Lower case, with only what a hashtag could hold."""
    return text.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}\p{M}+]+", "")


def singular(squashed: pl.Expr) -> pl.Expr:
    """Drop a plural ending. The result is a key, not a word: `movies` and `movie` give `movy`."""
    shortened = (
        squashed.str.replace(r"(..)ies?$", "${1}y")
        .str.replace(r"(.(?:ch|sh|x|ss|to))es?$", "${1}")
        .str.replace(r"(..[^siu])s$", "${1}")
    )
    return pl.when(squashed.is_in(NOT_PLURALS)).then(squashed).otherwise(shortened)


def tag_key(text: pl.Expr) -> pl.Expr:
    """`#SeaSlugs`, `sea slug` and `sea-slug` all give `seaslug`."""
    return singular(squash(text))


def tag_keys(texts: list[str]) -> list[str]:
    column = pl.Series("text", texts, dtype=pl.String)
    return column.to_frame().select(tag_key(pl.col("text"))).to_series().to_list()
