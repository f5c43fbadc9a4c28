"""One spelling for a term that the table of concepts lacks, whoever wrote it and however.

It rests on shipped tables alone, so that no user's tags depend on another's tweets.
"""

from functools import cache

import polars as pl

from ..concepts.table import slug
from ..screening.keys import tag_key, tag_keys
from ..text.hashtags import readable
from ..text.language import spellings
from .mentions import CONNECTORS

LONGEST_INITIALS = 6


@cache
def usual_forms() -> tuple[dict[str, str], dict[str, str]]:
    """Each word's usual letter case; and each key's usual spelling, singular or plural."""
    table = spellings()
    cases = table.select(pl.col("spelling").str.to_lowercase().alias("lower"), "spelling")
    usual = table.filter("is_usual").select(tag_key(pl.col("spelling")).alias("key"), "spelling")
    return dict(cases.iter_rows()), dict(usual.iter_rows())


def cased(word: str) -> str:
    """An unknown word is taken for a name, or for initials if it can't be spoken."""
    if (lower := word.lower()) in CONNECTORS:
        return lower
    if known := usual_forms()[0].get(lower.removesuffix("'s")):
        return known + "'s" * lower.endswith("'s")
    is_spoken = any(vowel in lower for vowel in "aeiouy") and not any(map(str.isdigit, lower))
    return lower.capitalize() if is_spoken or len(lower) > LONGEST_INITIALS else lower.upper()


def standard(tag: str, key: str, last_key: str) -> str:
    """A phrase with a name in it is in title case. Any other ends in its last word's usual form."""
    if known := usual_forms()[1].get(key):
        return known
    words = [cased(word) for word in tag.replace("-", " ").split()]
    if any(word[0].isupper() and not word.isupper() for word in words):
        return " ".join(x if x in CONNECTORS else x[0].upper() + x[1:] for x in words)
    return " ".join([*words[:-1], usual_forms()[1].get(last_key, words[-1])])


def with_standard_names(tags: pl.DataFrame) -> pl.DataFrame:
    """Respell the rows that have no `concept_id`, and give them one.

    One that `is_alias` and comes out with capitals would be a second name for that concept.
    """
    is_term = pl.col("concept_id").is_null()
    terms = tags.filter(is_term).select("tag", "key").unique()
    plain = [readable(tag) for tag in terms["tag"]]
    last_keys = tag_keys([tag.replace("-", " ").split()[-1] for tag in plain])
    names = pl.Series(map(standard, plain, terms["key"], last_keys, strict=True), dtype=pl.String)
    return (
        tags.join(
            terms.with_columns(name=names), on=["tag", "key"], how="left", maintain_order="left"
        )
        .with_columns(tag=pl.when(is_term).then("name").otherwise("tag"))
        .filter(~(pl.col("is_alias") & pl.col("tag").str.contains(r"\p{Lu}")))
        .with_columns(pl.col("concept_id").fill_null("term:" + slug(pl.col("tag"))))
        .drop("name")
    )
