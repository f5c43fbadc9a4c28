"""The `interests` method: each user's terms and concepts, described for the ranker."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..concepts.meaning import Meaning
from ..text.hashtags import readable
from ..text.lexicon import load_lexicon
from .features import (
    centrality,
    feature_columns,
    handle_letters,
    in_handle,
    support,
    term_vectors,
    with_knowledge,
)
from .terms import all_mentions, count_terms, spell, timelines, tweet_context, tweet_facts
from .tokens import Tokens

# How many of a vector's leading components the ranker reads.
MEANINGS = 24


@dataclass(frozen=True)
class Terms:
    """Row i of `table`, `features` and `vectors` is the term whose mentions have node i."""

    mentions: pl.DataFrame
    table: pl.DataFrame
    features: np.ndarray
    vectors: np.ndarray


def occasions() -> pl.Expr:
    """How often a term recurs. An advert is one text, and a thread little more than one day."""
    days = pl.min_horizontal("texts", "days")
    return days * (1 + 0.6 * (pl.col("texts") / days).log())


def name_nodes(table: pl.DataFrame, spelled: pl.DataFrame, meaning: Meaning) -> pl.DataFrame:
    """Add each node's `tag` and `key`, and a concept's traits and the user's sums for it."""
    known = meaning.knowledge.concepts.select(
        "name", "concept_id", "type", "sub", "top", "is_category", name_key="key"
    )
    totals = meaning.chances.group_by("user", "sub").agg(total=pl.col("points").sum() / 100)
    named = table.hstack(known.select(pl.all().gather(table["concept"])))
    for level in ("sub", "top"):
        own = totals.rename({"sub": level, "total": f"user_{level}"})
        named = named.join(own, on=["user", level], how="left", maintain_order="left")
    named = named.join(meaning.knowledge.reserved, on="key", how="left", maintain_order="left")
    named = named.with_columns(
        pl.col("is_common_alias").fill_null(False), is_alias=pl.col("is_common_alias").is_not_null()
    )
    return named.join(spelled, on="node", how="left", maintain_order="left").with_columns(
        tag=pl.coalesce("name", "tag"), key=pl.coalesce("name_key", "key")
    )


def describe_terms(tokens: Tokens, stems: pl.DataFrame, meaning: Meaning) -> Terms:
    lexicon = load_lexicon()
    users = timelines(tokens).with_columns(handle_letters=handle_letters())
    mentions = all_mentions(tokens, meaning, users, lexicon)
    counted = count_terms(mentions, tweet_facts(tokens).hstack(tweet_context(tokens, meaning)))
    table = (
        name_nodes(counted, spell(mentions.drop_nulls("key"), tokens), meaning)
        .hstack(centrality(mentions, tokens, stems))
        .join(users, on="user", maintain_order="left")
        .with_columns(texts=(pl.col("texts") * pl.col("scale")).clip(1))
        .with_columns(occasions=occasions())
    )
    hashtags = table.filter(pl.col("tag").str.starts_with("#"))["tag"].unique()
    opaque = [tag for tag in hashtags if readable(tag) == tag]
    table = with_knowledge(table, lexicon).with_columns(
        own=in_handle(), is_readable=~pl.col("tag").is_in(opaque)
    )
    vectors = term_vectors(table, lexicon)
    table = table.hstack(support(table, mentions, vectors))
    features = table.select(**feature_columns()).cast(pl.Float32).to_numpy()
    return Terms(mentions, table, np.hstack([features, vectors[:, :MEANINGS]]), vectors)
