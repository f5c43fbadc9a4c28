"""What a shard's tweets are about, and the evidence that they give for each concept."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..screening.screen import Screen
from .classifier import classify
from .knowledge import Knowledge, load_knowledge
from .matching import Texts
from .resolving import IS_SURE, resolve

# How a tweet shows a concept. By the first three it names it; from the others it is inferred.
WAYS = pl.Enum(["name", "resolved", "mark", "cue", "narrower", "category"])
NAMES_IT = pl.col("way") <= "mark"
# The chance, in points, at which a tweet is evidence for the concept that its category is.
SHOWS_CATEGORY = 45
EVIDENCE = ["user", "tweet", "concept", "way", "start", "end", "source"]


@dataclass(frozen=True)
class Meaning:
    """`chances` has user, tweet, sub and points (of 100), for each category that isn't faint.

    `evidence` has the EVIDENCE columns. Its `source` tells apart aliases, or narrower concepts.
    """

    knowledge: Knowledge
    users: pl.Series
    chances: pl.DataFrame
    evidence: pl.DataFrame

    def expected(self) -> pl.DataFrame:
        """user, sub and total: how many of their tweets are expected to be about it."""
        return self.chances.group_by("user", "sub").agg(total=pl.col("points").sum() / 100)

    def shown(self) -> pl.DataFrame:
        """user, concept, and the `tweets` that are evidence for it."""
        return self.evidence.group_by("user", "concept").agg(tweets=pl.col("tweet").n_unique())


def inside_names(found: pl.DataFrame, texts: Texts, is_name: np.ndarray) -> pl.Series:
    """Whether each alias is part of a longer name, as in `Paris Smith`."""
    start, end = (found[side].fill_null(0).to_numpy() for side in ("start", "end"))
    name, joined = np.append(is_name, False), np.append(texts.joined, False)
    is_inside = joined[start] & name[start - 1] | joined[end] & name[end]
    return found["end"].is_not_null() & pl.Series(is_inside)


def inferred(named: pl.DataFrame, chances: pl.DataFrame, concepts: pl.DataFrame) -> pl.DataFrame:
    """Evidence for broader concepts, and for those that are categories."""
    narrower = named.filter(NAMES_IT, pl.col("above").is_not_null()).select(
        "user",
        "tweet",
        concept="above",
        way=pl.lit("narrower", WAYS),
        source=pl.col("concept").hash(),
    )
    about = chances.filter(pl.col("points") >= SHOWS_CATEGORY).join(
        concepts.filter("is_category").select("concept", "sub"), on="sub"
    )
    about = about.select("user", "tweet", "concept", way=pl.lit("category", WAYS))
    return pl.concat([narrower, about], how="diagonal")


def unscreened(rows: pl.DataFrame, names: pl.Series, screen: Screen) -> pl.DataFrame:
    """What is shipped is plain, so only the user's own lists can hide it."""
    return rows.filter(screen.showable(names)) if screen.has_entries() else rows


def read_meaning(texts: Texts, users: pl.Series, is_name: np.ndarray, screen: Screen) -> Meaning:
    """`users` has each tweet's user, and `is_name` marks the capitalised proper nouns."""
    knowledge = load_knowledge(*screen.merged.items())
    concepts, found = knowledge.concepts, knowledge.find(texts)
    chances = classify(texts, found)
    chances = chances.with_columns(user=users.gather(chances["tweet"]))
    found = found.with_columns(
        user=users.gather(found["tweet"]), in_name=inside_names(found, texts, is_name)
    )
    way = (
        pl.when("is_cue")
        .then(pl.lit("cue", WAYS))
        .when(pl.col("start").is_null())
        .then(pl.lit("mark", WAYS))
        .when(IS_SURE)
        .then(pl.lit("name", WAYS))
        .otherwise(pl.lit("resolved", WAYS))
    )
    found = resolve(unscreened(found, found["form"], screen), chances)
    named = found.with_columns(way=way, source=pl.col("form").hash())
    evidence = pl.concat(
        [named.select(EVIDENCE), inferred(named, chances, concepts)], how="diagonal"
    )
    # A top category is a tag only for those who write it.
    is_top = concepts["is_category"] & (concepts["sub"] == concepts["top"])
    evidence = evidence.filter(NAMES_IT | ~is_top.gather(evidence["concept"]))
    return Meaning(
        knowledge,
        users,
        chances,
        unscreened(evidence, concepts["name"].gather(evidence["concept"]), screen),
    )
