"""Telling English from other languages with a unigram language model."""

from functools import cache

import polars as pl

from .lists import DATA

# Evidence is a log likelihood ratio in tenths of a nat: whole numbers add up alike in any order.
FOREIGN_BELOW = -30
ENGLISH_ABOVE = 30
OTHER_SCRIPT = -35
UNSPACED_LETTER = -15


@cache
def unigrams() -> pl.DataFrame:
    """word, evidence (English against a mixture of 21 other languages) and zipf."""
    return pl.read_parquet(DATA / "unigrams.parquet")


@cache
def english_frequencies() -> dict[str, int]:
    """Each English word's frequency in tenths of a Zipf point: 30 is once per million."""
    return dict(unigrams().filter(pl.col("zipf") > 0).select("word", "zipf").iter_rows())


def word_evidence(words: pl.Series) -> pl.Series:
    """How much each word says for English. Unknown Latin words say nothing.

    Capitalised words count half, because names cross languages.
    """
    word = pl.col("word")
    unspaced = word.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Hangul}]")
    unknown = (
        pl.when(unspaced > 0)
        .then(unspaced.cast(pl.Int32) * UNSPACED_LETTER)
        .when(word.str.contains(r"^[\p{L}--\p{Latin}]\w"))
        .then(OTHER_SCRIPT)
        .otherwise(0)
    )
    known = pl.col("evidence").cast(pl.Int32)
    halved = pl.when(word.str.contains(r"^\p{Lu}\p{Ll}")).then(known // 2).otherwise(known)
    return (
        words.to_frame("word")
        .with_columns(lower=word.str.to_lowercase())
        .join(unigrams(), left_on="lower", right_on="word", how="left", maintain_order="left")
        .select(pl.coalesce(halved, unknown))
        .to_series()
    )


def english_share(evidence: pl.Expr) -> pl.Expr:
    """Of a user's tweets whose language is clear, the share in English; null if there are none."""
    english, foreign = (evidence > ENGLISH_ABOVE).sum(), (evidence < FOREIGN_BELOW).sum()
    return (english / (english + foreign)).fill_nan(None)


@cache
def spellings() -> pl.DataFrame:
    """Each word's or phrase's usual `spelling`, and whether it `is_usual` among its key's forms."""
    return pl.read_parquet(DATA / "spellings.parquet")
