"""The `interests` method: each user's terms and concepts, described for the ranker."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..concepts.knowledge import Knowledge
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


def name_nodes(table: pl.DataFrame, spelled: pl.DataFrame, knowledge: Knowledge) -> pl.DataFrame:
    """Add each node's `tag` and `key`, a concept's traits, and whether a term is also an alias."""
    traits = "name", "concept_id", "type", "sub", "top", "is_category"
    known = knowledge.concepts.select(*traits, name_key="key")
    return (
        table.hstack(known.select(pl.all().gather(table["concept"])))
        .join(knowledge.reserved, on="key", how="left", maintain_order="left")
        .join(spelled, on="node", how="left", maintain_order="left")
        .with_columns(
            pl.col("is_common_alias").fill_null(False),
            is_alias=pl.col("is_common_alias").is_not_null(),
            tag=pl.coalesce("name", "tag"),
            key=pl.coalesce("name_key", "key"),
        )
    )


def with_sums(table: pl.DataFrame, meaning: Meaning, replies: Meaning) -> pl.DataFrame:
    """Add how much of the user's tweets and replies is about each concept's categories, and it."""
    sums = [(["user", "concept"], replies.shown().rename({"tweets": "replies"}))]
    for whose, totals in (("user", meaning.expected()), ("reply", replies.expected())):
        for level in ("sub", "top"):
            sums.append(
                (["user", level], totals.rename({"sub": level, "total": f"{whose}_{level}"}))
            )
    for keys, totals in sums:
        table = table.join(totals, on=keys, how="left", maintain_order="left")
    return table


def is_own_account(table: pl.DataFrame, knowledge: Knowledge) -> pl.Series:
    """Whether the table gives each concept its user's own handle."""
    marks = table.select("concept", form="@" + pl.col("handle").str.to_lowercase())
    own = marks.join(knowledge.marks, on=["form", "concept"], how="left", maintain_order="left")
    return own["is_cue"].is_not_null()


def describe_terms(
    tokens: Tokens, stems: pl.DataFrame, meaning: Meaning, replies: Meaning
) -> Terms:
    lexicon = load_lexicon()
    users = timelines(tokens).with_columns(handle_letters=handle_letters())
    mentions = all_mentions(tokens, meaning, replies, users, lexicon)
    counted = count_terms(mentions, tweet_facts(tokens).hstack(tweet_context(tokens, meaning)))
    table = (
        name_nodes(counted, spell(mentions.drop_nulls("key"), tokens), meaning.knowledge)
        .pipe(with_sums, meaning, replies)
        .hstack(centrality(mentions, tokens, stems))
        .join(users, on="user", maintain_order="left")
        .with_columns(texts=(pl.col("texts") * pl.col("scale")).clip(1))
        .with_columns(occasions=occasions())
    )
    hashtags = table.filter(pl.col("tag").str.starts_with("#"))["tag"].unique()
    opaque = [tag for tag in hashtags if readable(tag) == tag]
    table = with_knowledge(table, lexicon).with_columns(
        own=in_handle(),
        is_own_account=is_own_account(table, meaning.knowledge),
        is_readable=~pl.col("tag").is_in(opaque),
    )
    vectors = term_vectors(table, lexicon)
    table = table.hstack(support(table, mentions, vectors))
    features = table.select(**feature_columns()).cast(pl.Float32).to_numpy()
    return Terms(mentions, table, np.hstack([features, vectors[:, :MEANINGS]]), vectors)
