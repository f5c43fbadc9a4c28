"""From tweets' categories to users', and both as the warehouse stores them."""

import polars as pl

from ..screening.screen import Screen
from .knowledge import numbered_categories
from .matching import Texts
from .meaning import Meaning, unscreened
from .own_categories import OwnCategory, all_categories
from .own_classifier import classify_own

# The chance, in points, from which a tweet is about a category.
ABOUT = 40
IS_ABOUT = pl.col("points") >= ABOUT
# A category is a user's if their tweets' chances of it add up to this, in a usual timeline. Longer
# and more topical ones need more, by these powers of their length and of all their chances' sum.
ENOUGH, USUAL_LENGTH, LENGTH_POWER, USUAL_SUM, SUM_POWER = 3.5, 100, 0.15, 50, 0.3
# Two tweets about it are always needed. For a category of one's own, three are always enough.
FEWEST, ENOUGH_FOR_OWN = 2, 3
# A stored number is a category's times this, plus its points.
POINTS_BASE = 128


def tweet_categories(
    chances: pl.DataFrame, texts: Texts, users: pl.Series, own: list[OwnCategory], screen: Screen
) -> pl.DataFrame:
    """tweet, sub and points, for each shipped or own category that a tweet may be about."""
    categories = all_categories(own)
    found = chances.select("tweet", "sub", "points")
    if own and len(texts.words.ids):
        sub = (pl.col("number") + len(categories) - len(own)).cast(pl.UInt32)
        added = classify_own(texts, users, own).select("tweet", sub=sub, points="points")
        tops = categories.join(categories.select(parent="category", top="sub"), on="parent")
        parents = added.join(tops, on="sub").select("tweet", sub="top", points="points")
        found = pl.concat([found, added, parents]).group_by("tweet", "sub").agg(pl.max("points"))
    shown = unscreened(categories, categories["category"], screen)["sub"]
    return found.filter(pl.col("sub").is_in(shown.implode())).sort("tweet", "sub")


def user_categories(chances: pl.DataFrame, users: pl.Series) -> pl.DataFrame:
    """user, sub, tweets and share, where it is a real interest."""
    tweets, expected, timeline = map(pl.col, ("tweets", "expected", "timeline"))
    tops = numbered_categories()["top"]
    summed = (
        chances.group_by("sub", user=users.gather(chances["tweet"]))
        .agg(tweets=IS_ABOUT.sum(), expected=pl.col("points").sum())
        .join(users.alias("user").value_counts(name="timeline"), on="user")
    )
    total = (expected * pl.col("sub").is_in(tops.implode())).sum().over("user") / 100
    scale = (timeline / USUAL_LENGTH) ** LENGTH_POWER * (total / USUAL_SUM) ** SUM_POWER
    is_real = (tweets >= FEWEST) & (expected / 100 >= ENOUGH * scale)
    is_real |= (pl.col("sub") >= len(tops)) & (tweets >= ENOUGH_FOR_OWN)
    return summed.filter(is_real).select(
        "user", "sub", "tweets", share=(tweets / timeline).round(4)
    )


def packed(chances: pl.DataFrame, meaning: Meaning) -> pl.DataFrame:
    """A row for each tweet that has `categories` or names `concepts`: both are lists of numbers."""
    number = (pl.col("sub") * POINTS_BASE + pl.col("points")).cast(pl.UInt16)
    categories = (
        chances.filter(IS_ABOUT).with_columns(categories=number).group_by("tweet").agg("categories")
    )
    named = meaning.evidence.filter(~pl.col("way").is_in(["cue", "category"]))
    concepts = (
        named.select("tweet", "concept")
        .unique()
        .sort("concept")
        .group_by("tweet")
        .agg(concepts="concept")
    )
    return categories.join(concepts, on="tweet", how="full", coalesce=True).sort("tweet")
