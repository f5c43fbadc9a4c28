"""The `interests` method: of a user's rated terms and concepts, choosing distinct ones."""

import numpy as np
import polars as pl
import Stemmer

from ..text.coded import Coded
from .describing import Terms
from .features import user_slices

# Vectors this close are two names for one thing; less will do if they share a word.
SAME_THING, SAME_WITH_A_WORD = 0.95, 0.78
# A word is a fragment of a phrase that holds this share of its mentions.
FRAGMENT = 0.6
# A score is confidence, and up to this much more for a main interest.
MAIN_WORTH = 0.6
# How much a tag loses by resting on the same tweets as a better one.
OVERLAP_COST = 0.4
# Types of concept whose accounts are about them, and not theirs.
SUBJECTS = ["cause", "trade", "pastime", "topic", "genre"]
KEPT = "node user user_id key tag concept_id is_inferred is_alias count words timeline".split()


def is_own_name() -> pl.Expr:
    """The whole handle, or a name in it that is no topic (`Finch`, but not `Arsenal`)."""
    is_name = (pl.col("is_proper") > 0.5) & (pl.col("is_lower") < 0.5) | (pl.col("is_hashtag") == 1)
    is_topic = (pl.col("topic").fill_null(0) >= 0.7) | pl.col("concept").is_not_null()
    is_person = pl.col("type").is_in(["person", "artist", "athlete"]).fill_null(False)
    is_whole, is_part = pl.col("own") >= 0.85, pl.col("own") >= 0.3
    is_own = is_whole & is_name | is_part & (is_name & ~is_topic | is_person)
    return is_own | pl.col("is_own_account") & ~pl.col("type").is_in(SUBJECTS).fill_null(True)


def may_be_tag() -> pl.Expr:
    """A name that the table has, but whose meaning stayed in doubt, would mislead."""
    is_doubtful = pl.col("is_alias") & (pl.col("is_common_alias") | (pl.col("is_lower") < 0.5))
    return pl.col("is_readable") & ~is_own_name() & ~is_doubtful


def distinct(
    words: np.ndarray,
    is_concept: np.ndarray,
    counts: np.ndarray,
    scores: np.ndarray,
    vectors: np.ndarray,
) -> list[int]:
    """Of one user's candidates, best first, those that are no fragment and repeat no better one.

    `words` has a row per candidate and a column per stem, with ones for the stems that it holds.
    Two concepts are two things, unless their names have the same stems.
    """
    shared = words @ words.T
    within = shared == shared.diagonal()[:, None]
    likeness, has_term = vectors @ vectors.T, ~(is_concept & is_concept[:, None])
    repeats = within | within.T | (likeness > np.where(shared > 0, SAME_WITH_A_WORD, SAME_THING))
    repeats &= has_term | within & within.T
    carries = (counts >= FRAGMENT * counts[:, None]) & (2 * scores >= scores[:, None])
    is_out = np.triu(within & ~within.T & carries, 1).any(1) & ~is_concept
    kept = []
    for term in range(len(words)):
        if not is_out[term]:
            kept.append(term)
            is_out |= repeats[term]
    return kept


def incidence(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    seen, column = np.unique(columns, return_inverse=True)
    holds = np.zeros((rows[-1] - rows[0] + 1, len(seen)), np.float32)
    holds[rows - rows[0], column] = 1
    return holds


def overlaps(tweets: np.ndarray) -> np.ndarray:
    """For each candidate, the largest Jaccard index of its tweets and a better one's."""
    both = tweets @ tweets.T
    sizes = both.diagonal()
    return np.tril(both / (sizes + sizes[:, None] - both), -1).max(1)


def in_order(rated: pl.DataFrame) -> pl.DataFrame:
    return rated.sort("user", "score", "count", "node", descending=[False, True, True, False])


def choose(terms: Terms, chances: np.ndarray, depth: int) -> pl.DataFrame:
    """Each user's distinct tags among the `depth` best, in rank order, with their `score`."""
    rated = terms.table.with_columns(confidence=chances[:, 0], score=chances @ [1, MAIN_WORTH])
    best = in_order(rated.filter(may_be_tag()).select(*KEPT, "confidence", "score"))
    best = best.filter(pl.int_range(pl.len()).over("user") < depth)
    words = Coded.from_lists(best["words"])
    stems = Stemmer.Stemmer("porter", 0).stemWords(words.vocabulary.to_list())
    columns, rows = words.spread(pl.Series(stems, dtype=pl.String).rank("dense")), words.rows()
    uses = (
        best.select("node")
        .with_row_index()
        .join(terms.mentions.select("node", "tweet"), on="node", maintain_order="left")
    )
    places, tweets = uses["index"].to_numpy(), uses["tweet"].to_numpy()
    starts = np.searchsorted(places, np.arange(len(best) + 1))
    facts = [best["concept_id"].is_not_null(), best["count"], best["confidence"]]
    arrays = [*(fact.to_numpy() for fact in facts), terms.vectors[best["node"].to_numpy()]]
    overlap = np.full(len(best), np.nan)
    for own in user_slices(best["user"]):
        if own.stop - own.start == 1:
            overlap[own] = 0
            continue
        said, used = (slice(x[own.start], x[own.stop]) for x in (words.offsets, starts))
        kept = np.array(distinct(incidence(rows[said], columns[said]), *(x[own] for x in arrays)))
        overlap[own.start + kept] = overlaps(incidence(places[used], tweets[used])[kept])
    score = pl.col("score") * (1 - OVERLAP_COST * pl.col("overlap")) / (1 + MAIN_WORTH)
    return in_order(
        best.with_columns(overlap=overlap).drop_nans("overlap").with_columns(score.round(4))
    )
