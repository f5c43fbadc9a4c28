"""From tweets' categories to users', and both as the warehouse stores them."""

from functools import cache

import polars as pl

from ..screening.screen import Screen
from .knowledge import numbered_categories
from .matching import Texts
from .meaning import Meaning, unscreened
from .own_categories import OwnCategory, all_categories
from .own_classifier import classify_own
from .table import DATA

# The chance, in points, from which a tweet is about a category.
ABOUT = 40
IS_ABOUT = pl.col("points") >= ABOUT
# A category is a user's if its chances in their tweets and replies add up to about this. Longer
# and more topical timelines need more, by these powers of their length and of all chances' sum.
ENOUGH, USUAL_LENGTH, LENGTH_POWER, USUAL_SUM, SUM_POWER = 3.8, 100, 0.25, 50, 0.2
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


@cache
def load_bars() -> pl.DataFrame:
    """sub and bar: the strength that each shipped category needs, which is that of its top."""
    tops = pl.read_csv(DATA / "category_bars.csv").join(numbered_categories(), on="category")
    return numbered_categories().join(tops, on="top").select("sub", "bar")


def strengths(chances: pl.DataFrame, users: pl.Series, replies: Meaning) -> pl.DataFrame:
    """user, sub, tweets, share, and `strength`: its evidence, over what is usually enough."""
    own = chances.with_columns(user=users.gather(chances["tweet"]), is_about=IS_ABOUT)
    summed = (
        pl.concat([own, replies.chances], how="diagonal")
        .group_by("user", "sub")
        .agg(tweets=pl.col("is_about").sum(), points=pl.col("points").sum())
        .join(users.alias("user").value_counts(name="used"), on="user")
        .join(pl.concat([users, replies.users]).alias("user").value_counts(name="all"), on="user")
    )
    points, is_top = pl.col("points"), pl.col("sub").is_in(numbered_categories()["top"].implode())
    total = (points * is_top).sum().over("user") / 100
    scale = (pl.col("all") / USUAL_LENGTH) ** LENGTH_POWER * (total / USUAL_SUM) ** SUM_POWER
    share = (pl.col("tweets") / pl.col("used")).round(4)
    return summed.select(
        "user", "sub", "tweets", share=share, strength=points / 100 / ENOUGH / scale
    )


def user_categories(chances: pl.DataFrame, users: pl.Series, replies: Meaning) -> pl.DataFrame:
    """user, sub, tweets and share, where it is a real interest."""
    rated = strengths(chances, users, replies).join(load_bars(), on="sub", how="left")
    tweets, is_own = pl.col("tweets"), pl.col("bar").is_null()
    is_strong = (tweets >= FEWEST) & (pl.col("strength") >= pl.col("bar").fill_null(1))
    return rated.filter(is_strong | is_own & (tweets >= ENOUGH_FOR_OWN)).drop("strength", "bar")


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
