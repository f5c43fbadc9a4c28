"""Preprocessing a shard of users' tweets, reusing whatever an earlier run worked out."""

from datetime import date

import polars as pl

from ..core.settings import Settings
from ..text.candidates import tag_candidates
from ..text.clean import clean
from ..text.language import FOREIGN_BELOW, english_share
from ..text.marks import leading_mention
from ..text.tagger import load_tagger
from .recipe import Recipe

# Where replies keep their leading handles, at least this share of a user's have one.
ADDRESSED_SHARE = 0.2


def is_named(names: list[str]) -> pl.Expr:
    handles = [name.strip().removeprefix("@").lower() for name in names]
    return pl.col("handle").str.to_lowercase().is_in(handles) | pl.col("user_id").is_in(names)


def is_english(settings: Settings) -> pl.Expr:
    """For one user's tweets. A user whose language is unclear gets the benefit of the doubt."""
    enough = english_share(pl.col("evidence")).fill_null(1) >= settings.min_english_share
    overruled = is_named(settings.english_users).first()
    return (enough | overruled) & ~is_named(settings.foreign_users).first()


def is_in_range(settings: Settings) -> pl.Expr:
    if not (settings.since or settings.until):
        return pl.lit(True)
    day = pl.col("created_at").dt.date()
    return day.is_between(settings.since or date.min, settings.until or date.max).fill_null(False)


def is_thread() -> pl.Expr:
    """Whether a reply is to its own author.

    On X such a reply starts with their own handle or with none. None says nothing on other
    platforms, or in a file that has cut the handles off the user's other replies.
    """
    is_reply, lead = pl.col("kind") == "reply", leading_mention(pl.col("marks"))
    is_on_x = ~pl.col("user_id").str.contains("^(?:bluesky|mastodon):")
    keeps_handles = lead.is_not_null().filter(is_reply).mean().over("user_id") >= ADDRESSED_SHARE
    return (lead == pl.col("handle").str.to_lowercase()).fill_null(is_on_x & keeps_handles)


def status(settings: Settings) -> pl.Expr:
    """Whether a tweet is used for tags or, if not, the first reason why."""
    foreign = (pl.col("evidence") < FOREIGN_BELOW) & ~is_named(settings.english_users)
    return (
        pl.when((pl.col("kind") == "reply") & ~is_thread())
        .then(pl.lit("reply"))
        .when(~is_english(settings).over("user_id"))
        .then(pl.lit("non-English user"))
        .when(foreign)
        .then(pl.lit("non-English tweet"))
        .when((pl.col("kind") == "repost") & (settings.reposts == "exclude"))
        .then(pl.lit("repost"))
        .when(~is_in_range(settings))
        .then(pl.lit("outside the dates"))
        .otherwise(pl.lit("used"))
    )


def with_words(tweets: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    """Clean the tweets that need it. Those whose words come out the same keep their tags."""
    done, due = tweets.filter(pl.col("text").is_null()), tweets.filter(pl.col("text").is_not_null())
    cleaned = clean(due, recipe.slang)
    due = due.with_columns(
        *cleaned.select("evidence", "marks", "words"),
        tagger=pl.when(pl.col("words") == cleaned["words"]).then("tagger"),
        unsaved=True,
    )
    return pl.concat([done, due]).with_columns(text=pl.lit(None, pl.String))


def with_tags(tweets: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    """Tag each distinct text that needs it. Only tweets in use keep their tags."""
    used = pl.col("status") == "used"
    is_due = used & pl.col("tagger").ne_missing(recipe.tagging)
    done = tweets.filter(~is_due).with_columns(
        pl.when(used).then(pl.col("tagger", "pos", "stems")), was_tagged=False
    )
    due = tweets.filter(is_due).drop("pos", "stems")
    if due.is_empty():
        return done
    texts = due.select("words").unique()
    tagger = load_tagger(recipe.settings.tagger, recipe.settings.device)
    tags = texts.hstack(tag_candidates(texts["words"], tagger))
    due = due.join(tags, on="words").with_columns(
        tagger=pl.lit(recipe.tagging), unsaved=True, was_tagged=True
    )
    return pl.concat([done, due.select(done.columns)])


def analyse(tweets: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    """Complete the rows of sql/tagging/export_shards.sql. `unsaved` marks those that changed.

    A reply that `is_context` makes no tag or category, but may bear one out.
    """
    now = status(recipe.settings)
    judged = with_words(tweets, recipe).with_columns(
        status=now, unsaved=pl.col("unsaved") | pl.col("status").ne_missing(now)
    )
    is_context = (pl.col("status") == "reply") & (pl.col("evidence") >= FOREIGN_BELOW)
    return with_tags(judged, recipe).with_columns(
        is_context=is_context & is_in_range(recipe.settings)
    )
