"""The `interests` method: score each of a user's terms, and choose distinct ones."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
import Stemmer
from safetensors.numpy import load_file

from ..screening.keys import tag_keys
from ..text.coded import Coded
from .features import (
    centrality,
    feature_columns,
    handle_letters,
    in_handle,
    support,
    term_vectors,
    user_slices,
    with_knowledge,
)
from .lexicon import DATA, load_lexicon
from .terms import all_mentions, count_terms, plausible, timelines
from .tokens import Tokens

# How many of a vector's leading components the ranker reads.
MEANINGS = 24
# Vectors this close are two names for one thing; less will do if they share a word.
SAME_THING, SAME_WITH_A_WORD = 0.95, 0.78
# A word is a fragment of a phrase that holds this share of its mentions.
FRAGMENT = 0.6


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


def describe_terms(tokens: Tokens, stems: pl.DataFrame, merged: dict[str, str]) -> Terms:
    lexicon = load_lexicon()
    shown = dict(zip(tag_keys(list(merged.values())), merged.values(), strict=True))
    users = timelines(tokens).with_columns(handle_letters=handle_letters())
    mentions = plausible(
        all_mentions(tokens, lexicon, merged), users["scale"], lexicon, list(shown)
    )
    table = (
        count_terms(mentions, tokens)
        .hstack(centrality(mentions, tokens, stems))
        .join(users, on="user", maintain_order="left")
        .with_columns(texts=(pl.col("texts") * pl.col("scale")).clip(1))
        .with_columns(
            tag=pl.col("key").replace_strict(shown, default=pl.col("tag")) if shown else "tag",
            occasions=occasions(),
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
    """The chance that a judge would call each term right: a net with one hidden layer."""
    hidden = features @ weights["hidden"]
    hidden += weights["hidden_bias"]
    np.maximum(hidden, 0, out=hidden)
    logits = hidden @ weights["out"] + features @ weights["direct"] + weights["bias"]
    # Rounded, so that a matrix product's last bits cannot decide a tie.
    return (1 / (1 + np.exp(-logits))).round(4)


def is_own_name() -> pl.Expr:
    """The whole handle, or a name in it that is no topic (`Finch`, but not `Arsenal`)."""
    is_name = (pl.col("is_proper") > 0.5) & (pl.col("is_lower") < 0.5) | (pl.col("is_hashtag") == 1)
    is_topic = pl.col("topic").fill_null(0) >= 0.7
    return (pl.col("own") >= 0.85) & is_name | (pl.col("own") >= 0.3) & is_name & ~is_topic


def distinct(
    words: np.ndarray, counts: np.ndarray, scores: np.ndarray, vectors: np.ndarray
) -> list[int]:
    """Of one user's terms, best first, those that are no fragment and repeat no better one.

    `words` has a row per term and a column per stem, with ones for the stems that it holds.
    """
    shared = words @ words.T
    within = shared == shared.diagonal()[:, None]
    likeness = vectors @ vectors.T
    repeats = within | within.T | (likeness > np.where(shared > 0, SAME_WITH_A_WORD, SAME_THING))
    carries = (counts >= FRAGMENT * counts[:, None]) & (2 * scores >= scores[:, None])
    is_out = np.triu(within & ~within.T & carries, 1).any(1)
    kept = []
    for term in range(len(words)):
        if not is_out[term]:
            kept.append(term)
            is_out |= repeats[term]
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
    words = Coded.from_lists(best["words"])
    stems = Stemmer.Stemmer("porter", 0).stemWords(words.vocabulary.to_list())
    columns, rows = words.spread(pl.Series(stems, dtype=pl.String).rank("dense")), words.rows()
    facts = (
        best["count"].to_numpy(),
        best["score"].to_numpy(),
        terms.vectors[best["node"].to_numpy()],
    )
    kept = []
    for own in user_slices(best["user"]):
        if own.stop - own.start == 1:
            kept.append(own.start)
            continue
        used = slice(words.offsets[own.start], words.offsets[own.stop])
        seen, column = np.unique(columns[used], return_inverse=True)
        holds = np.zeros((own.stop - own.start, len(seen)), np.float32)
        holds[rows[used] - own.start, column] = 1
        kept += [own.start + term for term in distinct(holds, *(fact[own] for fact in facts))]
    return best[kept]
