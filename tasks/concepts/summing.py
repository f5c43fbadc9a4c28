"""From tweets' categories to users', and both as the warehouse stores them."""

import polars as pl

from ..screening.screen import Screen
from .matching import Texts
from .meaning import Meaning, unscreened
from .own_categories import OwnCategory, all_categories
from .own_classifier import classify_own

# The chance, in points, from which a tweet is about a category.
ABOUT = 40
# A category is a user's with this many tweets about it, or with this share and at least two.
# Tweets count by their chances, so doubtful ones count for less.
ENOUGH, ENOUGH_SHARE = 2.5, 0.05
# A stored number is a category's times this, plus its points.
POINTS_BASE = 128


def tweet_categories(
    chances: pl.DataFrame, texts: Texts, users: pl.Series, own: list[OwnCategory], screen: Screen
) -> pl.DataFrame:
    """tweet, sub and points, for each shipped or own category that a tweet is about."""
    categories = all_categories(own)
    found = chances.select("tweet", "sub", "points")
    if own and len(texts.words.ids):
        sub = (pl.col("number") + len(categories) - len(own)).cast(pl.UInt32)
        added = classify_own(texts, users, own).select("tweet", sub=sub, points="points")
        tops = categories.join(categories.select(parent="category", top="sub"), on="parent")
        parents = added.join(tops, on="sub").select("tweet", sub="top", points="points")
        found = pl.concat([found, added, parents]).group_by("tweet", "sub").agg(pl.max("points"))
    shown = unscreened(categories, categories["category"], screen)["sub"]
    return found.filter(pl.col("points") >= ABOUT, pl.col("sub").is_in(shown.implode())).sort(
        "tweet", "sub"
    )


def user_categories(about: pl.DataFrame, users: pl.Series) -> pl.DataFrame:
    """user, sub, tweets and share, where it is a real interest."""
    timelines = users.alias("user").value_counts(name="timeline")
    summed = (
        about.group_by("sub", user=users.gather(about["tweet"]))
        .agg(tweets=pl.len(), expected=pl.col("points").sum() / 100)
        .join(timelines, on="user")
    )
    expected, timeline = pl.col("expected"), pl.col("timeline")
    is_real = (pl.col("tweets") > 1) & (
        (expected >= ENOUGH) | (expected >= ENOUGH_SHARE * timeline)
    )
    return summed.filter(is_real).select(
        "user", "sub", "tweets", share=(pl.col("tweets") / timeline).round(4)
    )


def packed(about: pl.DataFrame, meaning: Meaning) -> pl.DataFrame:
    """A row for each tweet that has `categories` or names `concepts`: both are lists of numbers."""
    number = (pl.col("sub") * POINTS_BASE + pl.col("points")).cast(pl.UInt16)
    categories = about.with_columns(categories=number).group_by("tweet").agg("categories")
    named = meaning.evidence.filter(~pl.col("way").is_in(["cue", "category"]))
    concepts = (
        named.select("tweet", "concept")
        .unique()
        .sort("concept")
        .group_by("tweet")
        .agg(concepts="concept")
    )
    return categories.join(concepts, on="tweet", how="full", coalesce=True).sort("tweet")
