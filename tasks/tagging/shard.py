"""Ranking one shard of users: the rows that it adds to each table."""

import polars as pl

from ..text.hashtags import readable
from ..text.language import english_share
from .analyse import is_english
from .interests import choose, confidence, describe_terms, ranker_weights
from .recipe import Recipe
from .stems import reliability, score_stems
from .tokens import Tokens, read_tokens

# With this many usable tweets, most users get a full and confident list (docs/figures.md).
ENOUGH_TWEETS = 50
# The least confidence that is published, with enough tweets and without.
LEAST, LEAST_WHEN_THIN = 0.1, 0.3
TAG_COLUMNS = ["user_id", "method", "rank", "tag", "key", "score", "count"]


def textrank_tags(stems: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    depth = recipe.screen.depth(recipe.settings.top)
    best = (
        stems.filter(pl.col("score").rank("min", descending=True).over("user") <= depth)
        .sort("user", "score", "count", "key", descending=[False, True, True, False])
        .filter(pl.int_range(pl.len()).over("user") < depth)
        .with_columns(method=pl.lit("textrank"))
    )
    return recipe.screen.publishable(best, recipe.settings.top)


def interest_tags(
    tokens: Tokens, stems: pl.DataFrame, recipe: Recipe
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tags, and the tweets behind each."""
    terms = describe_terms(tokens, stems, recipe.screen.merged)
    scores = confidence(terms.features, ranker_weights())
    least = pl.when(pl.col("timeline") >= ENOUGH_TWEETS).then(LEAST).otherwise(LEAST_WHEN_THIN)
    # Up to half of the best terms overlap with better ones.
    best = choose(terms, scores, recipe.screen.depth(2 * recipe.settings.top))
    best = best.filter(pl.col("score") >= least).with_columns(method=pl.lit("interests"))
    tags = recipe.screen.publishable(best, recipe.settings.top)
    tags = tags.with_columns(tag=pl.Series(map(readable, tags["tag"]), dtype=pl.String))
    uses = tags.drop_nulls("rank").join(terms.mentions, on="node").unique(["node", "tweet"])
    tweet_id = tokens.tweets["tweet_id"].gather(uses["tweet"])
    return tags, uses.select("user_id", "rank", "tag", tweet_id).sort("user_id", "rank")


def note(top: int) -> pl.Expr:
    """Why a user has few or no tags."""
    usable = pl.col("usable_tweets")
    return (
        pl.when(~pl.col("is_english"))
        .then(
            pl.lit("No tags: not an English user. english_users in settings.toml overrules this.")
        )
        .when(usable == 0)
        .then(pl.lit("No tags: no usable tweets. The table tweet_status says why for each."))
        .when(pl.col("entropy").is_null())
        .then(pl.lit("No tags: no nouns or adjectives are left after cleaning."))
        .when(~pl.col("has_enough"))
        .then(pl.lit(f"Under {ENOUGH_TWEETS} usable tweets: only the surer interests are listed."))
        .when(pl.col("interests").fill_null(0) < top)
        .then(pl.lit("Fewer interests than asked for: nothing else in the tweets looks like one."))
    )


def describe_users(analysed: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    usable = (pl.col("status") == "used").sum()
    return analysed.group_by("user_id").agg(
        pl.col("fingerprint").first(),
        english_score=english_share(pl.col("evidence")),
        is_english=is_english(recipe.settings),
        usable_tweets=usable,
        has_enough=usable >= ENOUGH_TWEETS,
    )


def rank_users(analysed: pl.DataFrame, recipe: Recipe) -> dict[str, pl.DataFrame]:
    tokens = read_tokens(analysed)
    stems = score_stems(tokens)
    stems = stems.with_columns(
        tokens.users["user_id"].gather(stems["user"]), key=tokens.stems.gather(stems["stem"])
    )
    interests, evidence = interest_tags(tokens, stems, recipe)
    listed = interests.group_by("user_id").agg(interests=pl.col("rank").count())
    users = (
        describe_users(analysed, recipe)
        .join(reliability(stems), on="user_id", how="left")
        .join(listed, on="user_id", how="left")
        .with_columns(note=note(recipe.settings.top))
    )
    return {
        "users": users.drop("interests"),
        "stems": stems.select("user_id", "count", stem="key", spelling="tag"),
        "tags": pl.concat(t.select(TAG_COLUMNS) for t in (interests, textrank_tags(stems, recipe))),
        "evidence": evidence,
    }
