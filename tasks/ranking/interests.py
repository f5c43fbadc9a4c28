"""The `interests` method: score each of a user's terms, and choose distinct ones."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
import Stemmer
from safetensors.numpy import load_file

from .features import (
    centrality,
    feature_columns,
    in_handle,
    support,
    term_vectors,
    user_slices,
    with_knowledge,
)
from .keys import tag_keys
from .lexicon import load_lexicon
from .screen import DATA
from .terms import all_mentions, count_terms, plausible
from .tokens import Tokens

# How many of a vector's leading components the ranker reads.
MEANINGS = 24
# Vectors this close are two names for one thing; less will do if they share a word.
SAME_THING, SAME_WITH_A_WORD = 0.95, 0.88
# A word is a fragment of a phrase that holds this share of its mentions.
FRAGMENT = 0.6


@dataclass(frozen=True)
class Terms:
    """Row i of `table`, `features` and `vectors` is the term whose mentions have node i."""

    mentions: pl.DataFrame
    table: pl.DataFrame
    features: np.ndarray
    vectors: np.ndarray


def describe_terms(tokens: Tokens, stems: pl.DataFrame, merged: dict[str, str]) -> Terms:
    lexicon = load_lexicon()
    shown = dict(zip(tag_keys(list(merged.values())), merged.values(), strict=True))
    mentions = plausible(all_mentions(tokens, lexicon, merged), lexicon, list(shown))
    timelines = tokens.users.with_columns(timeline=tokens.tweets["user"].rle().struct.field("len"))
    table = (
        count_terms(mentions, tokens)
        .hstack(centrality(mentions, tokens, stems))
        .join(timelines, on="user", maintain_order="left")
        .with_columns(
            tag=pl.col("key").replace_strict(shown, default="tag") if shown else "tag",
            # A thread is many tweets but one day; an advert is many days but one text.
            occasions=pl.min_horizontal("texts", "days"),
        )
    )
    table = with_knowledge(table, lexicon).with_columns(own=in_handle())
    vectors = term_vectors(table, lexicon)
    table = table.hstack(support(table, mentions, vectors))
    counted = table.select(**feature_columns()).cast(pl.Float64).to_numpy()
    return Terms(mentions, table, np.hstack([counted, vectors[:, :MEANINGS]]), vectors)


@cache
def ranker_weights() -> dict[str, np.ndarray]:
    return load_file(DATA / "ranker.safetensors")


def confidence(features: np.ndarray, weights: dict[str, np.ndarray]) -> np.ndarray:
    """The chance that a judge would call each term right: a logistic model with one hidden layer."""
    hidden = np.maximum(features @ weights["hidden"] + weights["hidden_bias"], 0)
    logits = hidden @ weights["out"] + features @ weights["direct"] + weights["bias"]
    # Rounded, so that a matrix product's last bits cannot decide a tie.
    return (1 / (1 + np.exp(-logits))).round(4)


def is_own_name() -> pl.Expr:
    """The whole handle, or a name in it that is no topic (`Finch`, but not `Arsenal`)."""
    is_name = (pl.col("is_proper") > 0.5) & (pl.col("is_lower") < 0.5) | (pl.col("is_hashtag") == 1)
    is_topic = pl.col("topic").fill_null(0) >= 0.7
    return (pl.col("own") >= 0.85) & is_name | (pl.col("own") >= 0.3) & is_name & ~is_topic


def is_repeat(ours: frozenset[str], theirs: frozenset[str], likeness: float) -> bool:
    if ours.isdisjoint(theirs):
        return likeness > SAME_THING
    return ours <= theirs or theirs <= ours or likeness > SAME_WITH_A_WORD


def distinct(
    words: list[frozenset[str]], counts: list[int], scores: list[float], likeness: list[list[float]]
) -> list[int]:
    """Of one user's terms, best first, those that are no fragment and repeat no better one."""
    kept: list[int] = []
    phrases = [i for i, own in enumerate(words) if len(own) > 1]
    for i, own in enumerate(words):
        if any(is_repeat(own, words[j], likeness[i][j]) for j in kept):
            continue
        rivals = (j for j in phrases if j > i and own < words[j])
        if not any(
            counts[j] >= FRAGMENT * counts[i] and 2 * scores[j] >= scores[i] for j in rivals
        ):
            kept.append(i)
    return kept


def choose(terms: Terms, scores: np.ndarray, depth: int) -> pl.DataFrame:
    """Each user's distinct terms among the `depth` best, in rank order, with their `score`."""
    best = (
        terms.table.select(
            "node", "user", "user_id", "key", "tag", "count", "tweets", "words", "timeline"
        )
        .with_columns(score=scores)
        .filter(~terms.table.select(is_own_name()).to_series())
        .sort("user", "score", "count", "key", descending=[False, True, True, False])
        .filter(pl.int_range(pl.len()).over("user") < depth)
    )
    stemmer = Stemmer.Stemmer("porter")
    words = [frozenset(stemmer.stemWords(own)) for own in best["words"].to_list()]
    counts, values, nodes = (
        best["count"].to_list(),
        best["score"].to_list(),
        best["node"].to_numpy(),
    )
    kept = []
    for own in user_slices(best["user"]):
        vectors = terms.vectors[nodes[own]]
        likeness = (vectors @ vectors.T).tolist()
        kept += [own.start + i for i in distinct(words[own], counts[own], values[own], likeness)]
    return best[kept]
