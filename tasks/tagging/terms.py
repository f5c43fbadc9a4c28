"""Each user's possible interests, with counts of how they were written."""

import polars as pl

from ..concepts.knowledge import numbered_categories
from ..concepts.meaning import NAMES_IT, WAYS, Meaning
from ..text.lexicon import Lexicon
from .mentions import Sequence, find_terms, written, written_at
from .stems import usual_spellings
from .tokens import Tokens

# The ranker learned from timelines of up to this many tweets. A longer one is counted as a sample
# of that size would be.
TIMELINE = 200
# Below this chance of naming an interest, a term is filler.
FILLER = 0.1
# With this many usable tweets, most users get a full and confident list (docs/figures.md).
ENOUGH_TWEETS = 50
# With fewer, one mention is enough for a known term that is this likely to name an interest.
ONCE_IS_ENOUGH = 0.5
FEWEST_TO_INFER = 3
WRITING = "is_hashtag is_proper is_verb is_lower goes_on is_modified cuts_name".split()
CONTEXT = ["about", "in_own_top", "in_own_sub"]


def tweet_context(tokens: Tokens, meaning: Meaning) -> pl.DataFrame:
    """Per tweet, in whole points: how surely it is `about` anything, and about what others are."""
    points = pl.col("points")
    elsewhere = (points.sum().over("user", "sub") - points) / 100
    is_top = numbered_categories().select(pl.col("sub") == pl.col("top")).to_series()
    rows = meaning.chances.with_columns(
        weight=(points * elsewhere.log1p()).round(), is_top=is_top.gather(meaning.chances["sub"])
    )
    found = rows.group_by("tweet").agg(
        about=points.max(),
        in_own_top=(pl.col("weight") * pl.col("is_top")).max(),
        in_own_sub=(pl.col("weight") * ~pl.col("is_top")).max(),
    )
    numbers = pl.select(tweet=pl.int_range(len(tokens.tweets), dtype=pl.Int32))
    return (
        numbers.join(found, on="tweet", how="left", maintain_order="left")
        .select(CONTEXT)
        .fill_null(0)
    )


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


def timelines(tokens: Tokens) -> pl.DataFrame:
    """Each user's `timeline`, in tweets, and the `scale` that shortens it to TIMELINE."""
    length = tokens.tweets["user"].rle().struct.field("len")
    return tokens.users.with_columns(timeline=length, scale=(TIMELINE / length).clip(0, 1))


def recurs(count: pl.Expr) -> pl.Expr:
    """Twice, and more often in a long timeline: six times in 3,000 tweets."""
    return count * pl.col("scale").sqrt() > 1.5


def plausible(terms: pl.DataFrame, users: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """The mentions of terms worth scoring, with an `index` for each key, in order."""
    keys = terms.select("key").unique().join(lexicon.table, on="key", how="left")
    topic = pl.col("topic")
    keys = keys.filter(topic.fill_null(1) >= FILLER).sort("key")
    keys = keys.select("key", is_likely=topic >= ONCE_IS_ENOUGH).with_row_index()
    found = terms.join(keys, on="key")
    count = pl.len().over(pl.col("user").cast(pl.UInt64) * len(keys) + pl.col("index"))
    found = found.hstack(users.select("timeline", "scale")[found["user"]]).with_columns(n=count)
    once_will_do = (pl.col("timeline") < ENOUGH_TWEETS) & pl.col("is_likely").fill_null(False)
    return found.filter(once_will_do | recurs(pl.col("n"))).select(*terms.columns, "index")


def enough_evidence(meaning: Meaning, replies: Meaning, users: pl.DataFrame) -> pl.DataFrame:
    """A concept needs several tweets or replies if none names it, or if the timeline is long."""
    pair = ["user", "concept"]
    shown = pl.concat([meaning.shown(), replies.shown()]).group_by(pair).agg(pl.sum("tweets"))
    shown = shown.hstack(users.select("scale")[shown["user"]])
    shown = shown.filter((pl.col("scale") == 1) | recurs(pl.col("tweets")))
    named = shown.join(meaning.evidence.filter(NAMES_IT), on=pair, how="semi")
    kept = pl.concat([named, shown.filter(pl.col("tweets") >= FEWEST_TO_INFER)])
    return meaning.evidence.join(kept, on=pair, how="semi")


def all_mentions(
    tokens: Tokens, meaning: Meaning, replies: Meaning, users: pl.DataFrame, lexicon: Lexicon
) -> pl.DataFrame:
    """A row per mention of a term, or piece of evidence for a concept, in order of `node`.

    A node is one user's term or concept. Its rows that are words say how those were written.
    """
    sequence, evidence = Sequence(tokens), enough_evidence(meaning, replies, users)
    taken = evidence.filter(NAMES_IT).drop_nulls("start")
    terms = find_terms(sequence, lexicon.names, taken)
    terms = plausible(
        terms.hstack(tokens.table.select("user", "tweet")[terms["start"]]), users, lexicon
    )
    first_term = len(meaning.knowledge.concepts)
    terms = terms.with_columns(pl.col("index") + first_term, way=pl.lit("name", WAYS))
    is_written = NAMES_IT & pl.col("start").is_not_null()
    evidence = evidence.with_columns(
        index="concept", length=pl.when(is_written).then(pl.col("end") - pl.col("start"))
    )
    rows = pl.concat([terms, evidence.drop("end")], how="diagonal_relaxed")
    words = rows.drop_nulls("length")
    words = words.drop("start", "length").hstack(
        written_at(words["start"].to_numpy(), words["length"].to_numpy(), sequence)
    )
    pair = pl.col("user").cast(pl.UInt64) * 2**32 + pl.col("index")
    return (
        pl.concat(
            [words, rows.filter(pl.col("length").is_null()).drop("start", "length")], how="diagonal"
        )
        .with_columns(pair=pair)
        .sort("pair", "tweet", "way", "start")
        .with_columns(node=pl.col("pair").rle_id())
        .drop("pair", "index")
    )


def spell(mentions: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """node and tag: each term's usual spelling. Plain words are preferred to a hashtag of them."""
    plain = mentions.filter(~pl.col("is_hashtag") | pl.col("is_hashtag").all().over("node"))
    texts = written(plain, tokens)
    spellings = texts.unique().sort()
    usual = usual_spellings(plain.select("node", form=spellings.search_sorted(texts)), spellings)
    return plain.select(pl.col("node").unique(maintain_order=True), tag=usual)


def count_terms(mentions: pl.DataFrame, facts: pl.DataFrame) -> pl.DataFrame:
    """A row per node, in order. `facts` are those of `tweet_facts`."""
    rows = mentions.hstack(facts[mentions["tweet"]])
    rows = rows.with_columns(setting=pl.col("before").cast(pl.UInt64) * 2**32 + pl.col("after"))
    is_new_tweet = pl.col("node").diff().ne_missing(0) | pl.col("tweet").diff().ne_missing(0)
    # A tweet counts once, in the surest way in which it shows the node.
    ways = {f"by_{way}": is_new_tweet & (pl.col("way") == way) for way in WAYS.categories}
    distinct = {
        "texts": "text",
        "days": "day",
        "weeks": "week",
        "settings": "setting",
        "sources": "source",
    }
    return (
        rows.with_columns(**ways, tweets=is_new_tweet, count=NAMES_IT | is_new_tweet)
        .group_by("node", maintain_order=True)
        .agg(
            pl.col("user", "key", "concept").first(),
            pl.col(*WRITING, "is_repost", *CONTEXT).mean(),
            pl.col(*ways, "tweets", "count").sum(),
            **{name: pl.col(column).n_unique() for name, column in distinct.items()},
        )
        .with_columns(
            pl.col(WRITING).fill_null(0),
            is_inferred=pl.sum_horizontal("by_name", "by_resolved", "by_mark") == 0,
        )
    )
