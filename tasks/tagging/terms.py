"""Each user's possible interests, with counts of how they were written."""

import polars as pl

from ..screening.keys import tag_keys
from .lexicon import Lexicon
from .mentions import find_mentions, written
from .stems import usual_spellings
from .tokens import Tokens

# The ranker learned from timelines of up to this many tweets. A longer one is counted as a sample
# of that size would be.
TIMELINE = 200
# Below this chance of naming an interest, a term is filler.
FILLER = 0.1
# One mention is enough for a known term that is this likely to name an interest, and for an
# unknown hashtag.
ONCE_IS_ENOUGH = 0.5


def tweet_facts(tokens: Tokens) -> pl.DataFrame:
    """Per tweet: its `text`, shared by repeats, and its `day` and `week`.

    Tweets with the same candidate stems are one text, so an advert counts once however its
    links and numbers change. Short ones must also share their other words. A tweet without a date
    is taken to be a day and a week of its own.
    """
    number = pl.col("number").cast(pl.Int32)
    day = pl.col("created_at").dt.epoch("d").cast(pl.Int32)
    stems = pl.col("stems").str.replace_all(" ", "", literal=True)
    wording = pl.when(stems.str.len_bytes() < 20).then("words").str.replace_all(r"\d", "")
    return tokens.tweets.with_row_index("number").select(
        text=number.min().over("user", wording.fill_null(stems)),
        day=day.fill_null(-number - 10**6),
        week=(day // 7).fill_null(-number - 10**6),
        is_repost=pl.col("kind") == "repost",
    )


def all_mentions(tokens: Tokens, lexicon: Lexicon, merged: dict[str, str]) -> pl.DataFrame:
    phrases = pl.Series([name for name in merged if " " in name], dtype=pl.String)
    mentions = find_mentions(tokens, pl.concat([lexicon.names, phrases]))
    same = dict(zip(tag_keys(list(merged)), tag_keys(list(merged.values())), strict=True))
    return mentions.with_columns(pl.col("key").replace(same)) if same else mentions


def timelines(tokens: Tokens) -> pl.DataFrame:
    """Each user's `timeline`, in tweets, and the `scale` that shortens it to TIMELINE."""
    length = tokens.tweets["user"].rle().struct.field("len")
    return tokens.users.with_columns(timeline=length, scale=(TIMELINE / length).clip(0, 1))


def plausible(
    mentions: pl.DataFrame, scales: pl.Series, lexicon: Lexicon, wanted: list[str]
) -> pl.DataFrame:
    """The mentions of terms worth scoring, with a `node` for each user and key, in order."""
    keys = mentions.select("key").unique().join(lexicon.table, on="key", how="left")
    topic = pl.when(pl.col("key").is_in(wanted)).then(1.0).otherwise("topic")
    needed = pl.when(topic >= ONCE_IS_ENOUGH).then(1).when(topic.fill_null(1) >= FILLER).then(2)
    keys = keys.select("key", needed=needed, is_new=topic.is_null()).drop_nulls().sort("key")
    pair = pl.col("user").cast(pl.UInt64) * (len(keys) + 1) + pl.col("index")
    is_enough = (pl.col("n") >= pl.col("needed")) | (pl.col("is_new") & pl.col("is_hashtag"))
    return (
        mentions.join(keys.with_row_index(), on="key")
        .with_columns(pair=pair)
        .with_columns(n=pl.len().over("pair"))
        .filter(is_enough, pl.col("n") * pl.lit(scales).gather(pl.col("user")) >= 0.5)
        .sort("pair", "start", "length")
        .with_columns(node=pl.col("pair").rle_id())
        .drop("pair", "index", "n", "needed", "is_new")
    )


def spell(mentions: pl.DataFrame, tokens: Tokens) -> pl.Series:
    """Each node's usual spelling. Plain words are preferred to a hashtag of them."""
    plain = mentions.filter(~pl.col("is_hashtag") | pl.col("is_hashtag").all().over("node"))
    texts = written(plain, tokens)
    spellings = texts.unique().sort()
    return usual_spellings(plain.select("node", form=spellings.search_sorted(texts)), spellings)


def count_terms(mentions: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """A row per node, in order."""
    facts = mentions.hstack(tweet_facts(tokens)[mentions["tweet"]])
    shares = ["is_hashtag", "is_proper", "is_verb", "is_lower", "is_repost"]
    shares += ["goes_on", "is_modified", "cuts_name"]
    distinct = {"tweets": "tweet", "texts": "text", "days": "day", "weeks": "week"}
    return (
        facts.with_columns(setting=pl.col("before").cast(pl.UInt64) * 2**32 + pl.col("after"))
        .group_by("node", maintain_order=True)
        .agg(
            pl.col("user", "key").first(),
            pl.col(shares).mean(),
            count=pl.len(),
            settings=pl.col("setting").n_unique(),
            **{name: pl.col(column).n_unique() for name, column in distinct.items()},
        )
        .with_columns(tag=spell(mentions, tokens))
    )
