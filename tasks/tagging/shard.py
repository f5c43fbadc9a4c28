"""Ranking one shard of users: the rows that it adds to each table."""

import polars as pl

from ..concepts.meaning import Meaning
from ..concepts.summing import packed, tweet_categories, user_categories
from ..text.language import english_share
from .analyse import is_english
from .describing import Terms, describe_terms
from .interests import choose
from .ranker import load_ranker, rate
from .recipe import Recipe
from .spelling import with_standard_names
from .stems import reliability, score_stems
from .terms import ENOUGH_TWEETS
from .tokens import Tokens, read_tokens

# The least confidence that is published, with enough tweets and without.
LEAST, LEAST_WHEN_THIN = 0.1, 0.3
TAG_COLUMNS = ["user_id", "method", "rank", "tag", "key", "score", "count"]
OF_INTERESTS = ["concept_id", "confidence", "is_inferred"]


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
    tokens: Tokens, terms: Terms, recipe: Recipe
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tags, and the tweets behind each."""
    chances = rate(terms.features, terms.table["concept_id"], *load_ranker())
    least = pl.when(pl.col("timeline") >= ENOUGH_TWEETS).then(LEAST).otherwise(LEAST_WHEN_THIN)
    # Up to half of the best terms overlap with better ones.
    best = choose(terms, chances, recipe.screen.depth(2 * recipe.settings.top))
    best = with_standard_names(best.filter(pl.col("confidence") >= least))
    best = best.unique(["user", "key"], keep="first", maintain_order=True)
    tags = recipe.screen.publishable(
        best.with_columns(method=pl.lit("interests")), recipe.settings.top
    )
    uses = (
        tags.drop_nulls("rank")
        .join(terms.mentions.select("node", "tweet"), on="node")
        .unique(["node", "tweet"])
    )
    tweet_id = tokens.tweets["tweet_id"].gather(uses["tweet"])
    return tags, uses.select("user_id", "rank", "tag", tweet_id).sort("user_id", "rank")


def meaning_tables(
    tokens: Tokens, meaning: Meaning, replies: Meaning, recipe: Recipe
) -> dict[str, pl.DataFrame]:
    users = tokens.tweets["user"]
    about = tweet_categories(
        meaning.chances, tokens.texts(), users, recipe.own_categories, recipe.screen
    )
    summed, rows = (
        user_categories(about, users, replies).sort("user", "sub"),
        packed(about, meaning),
    )
    return {
        "categories": summed.drop("user").with_columns(
            tokens.users["user_id"].gather(summed["user"])
        ),
        "meanings": rows.drop("tweet").hstack(
            tokens.tweets.select("user_id", "tweet_id")[rows["tweet"]]
        ),
    }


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
    meanings = tokens.meanings(recipe.screen)
    interests, evidence = interest_tags(tokens, describe_terms(tokens, stems, *meanings), recipe)
    listed = interests.group_by("user_id").agg(interests=pl.col("rank").count())
    users = (
        describe_users(analysed, recipe)
        .join(reliability(stems), on="user_id", how="left")
        .join(listed, on="user_id", how="left")
        .with_columns(note=note(recipe.settings.top))
    )
    return meaning_tables(tokens, *meanings, recipe) | {
        "users": users.drop("interests"),
        "stems": stems.select("user_id", "count", stem="key", spelling="tag"),
        "tags": pl.concat(
            [
                interests.select(TAG_COLUMNS + OF_INTERESTS),
                textrank_tags(stems, recipe).select(TAG_COLUMNS),
            ],
            how="diagonal",
        ),
        "evidence": evidence,
    }
