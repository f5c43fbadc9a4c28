"""What the interests ranker is told about each of a user's terms."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..concepts.knowledge import numbered_categories
from ..concepts.meaning import WAYS
from ..concepts.table import TYPES
from ..screening.keys import squash, tag_key
from ..text.hashtags import split_words
from ..text.lexicon import Lexicon
from .mentions import CONNECTORS
from .terms import TIMELINE
from .tokens import Tokens

UNKNOWN_TOPIC = 0.35
# How many of a user's terms can lend support to the others.
LEADING = 96
# A phrase that the lexicon lacks is taken to be this share as topical as its best word.
PHRASE_TOPIC = 0.8
CONCEPT_TOPIC = 0.8
# The cosines above which another term is related, and near. Their squared excess is scaled up.
RELATED, NEAR, EXCESS_SCALE = 0.25, 0.5, 4
# Timelines count as at least this long, and unknown terms as this common.
SHORTEST_TIMELINE, LEAST_ACCOUNTS, LEAST_RATE = 20, 0.003, 1e-4


def tag_words(tags: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    """A row per distinct tag and word in it, hashtags split, with what the lexicon knows."""
    tag, is_connector = pl.col("tag"), pl.col("word").str.to_lowercase().is_in(CONNECTORS)
    distinct = tags.unique().to_frame("tag")
    hashtags = distinct.filter(tag.str.starts_with("#"))["tag"].to_list()
    split = tag.replace({text: " ".join(split_words(text)) for text in hashtags})
    return (
        distinct.with_columns(word=split.str.split(" "))
        .explode("word")
        .filter(~is_connector | is_connector.all().over("tag"))
        .with_columns(key=tag_key(pl.col("word").str.strip_suffix("'s")))
        .join(lexicon.table, on="key", how="left", maintain_order="left")
    )


def with_knowledge(terms: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """Add the lexicon's row for each term, and a summary of the rows of its words."""
    topic, unknown = pl.col("topic").fill_null(UNKNOWN_TOPIC), len(lexicon.table)
    parts = (
        tag_words(terms["tag"], lexicon)
        .group_by("tag")
        .agg(
            words=pl.col("key"),
            rows=pl.col("index").fill_null(unknown),
            first_topic=topic.first(),
            last_topic=topic.last(),
            best_topic=topic.max(),
            unknown_words=pl.col("index").is_null().mean(),
            best_burst=pl.col("burst").fill_null(0).max(),
            word_zipf=pl.col("zipf").fill_null(0).min(),
        )
    )
    known = terms.join(lexicon.table, on="key", how="left", maintain_order="left")
    return known.join(parts, on="tag", maintain_order="left")


def term_vectors(terms: pl.DataFrame, lexicon: Lexicon) -> np.ndarray:
    """A unit vector for each term: its own or, if it has none, the sum of its words'."""
    rows = terms.select(
        pl.when(pl.col("index").is_null()).then("rows").otherwise(pl.concat_list("index"))
    ).to_series()
    offsets = np.concatenate([[0], rows.list.len().cum_sum()])
    columns = rows.explode().to_numpy()
    shape = len(terms), len(lexicon.vectors)
    vectors = (
        csr_array((np.ones(len(columns), np.float32), columns, offsets), shape) @ lexicon.vectors
    )
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def user_slices(users: pl.Series) -> list[slice]:
    """Each user's rows, in a column sorted by user."""
    ends = users.rle().struct.field("len").cum_sum().to_list()
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def support(terms: pl.DataFrame, mentions: pl.DataFrame, vectors: np.ndarray) -> pl.DataFrame:
    """How much the likely interests in the user's other tweets resemble each term.

    `glaze`, written once, is an interest of someone who elsewhere writes `kiln` and `pottery`.
    Term j supports i with the weight topic(j)² √(occasions(j) × its share of tweets without i).
    """
    of_concept = pl.when(pl.col("concept").is_not_null()).then(CONCEPT_TOPIC)
    topic = (
        terms.select(pl.coalesce("topic", of_concept, pl.col("best_topic") * PHRASE_TOPIC))
        .to_series()
        .to_numpy()
    )
    occasions, tweets = terms["occasions"].to_numpy(), terms["tweets"].to_numpy()
    standing = topic**2 * np.sqrt(occasions)
    uses = mentions.filter((pl.col("node").diff() != 0) | pl.col("tweet").diff().ne_missing(0))
    nodes = uses["node"].to_numpy()
    columns = (
        uses.select(pl.col("tweet") - pl.col("tweet").min().over("user")).to_series().to_numpy()
    )
    found = np.zeros((len(terms), 4), np.float32)
    for own, used in zip(user_slices(terms["user"]), user_slices(uses["user"]), strict=True):
        if own.stop - own.start == 1 or columns[used].max() == 0:
            continue  # No other term, or no other tweet.
        # Terms are in key order within a user, so ties and sums are the same in any shard.
        leading = np.argsort(-standing[own], kind="stable")[:LEADING]
        offsets = np.concatenate([[0], np.cumsum(tweets[own], dtype=np.int32)])
        holds = csr_array((np.ones(offsets[-1], np.float32), columns[used], offsets))
        place = np.full(own.stop - own.start, len(leading))
        place[leading] = np.arange(len(leading))
        led = np.zeros((holds.shape[1], len(leading) + 1), np.float32)
        led[columns[used], place[nodes[used] - own.start]] = 1
        elsewhere = 1 - (holds @ led)[:, :-1] / tweets[own][leading].astype(np.float32)
        weight = np.sqrt(elsewhere) * standing[own][leading].astype(np.float32)
        likeness = vectors[own] @ vectors[own][leading].T
        found[own, 0] = np.einsum("ij,ij->i", likeness, weight) / (weight.sum(1) + 1e-6)
        found[own, 1] = (likeness * (elsewhere > 0)).max(1)
        for column, floor in ((2, RELATED), (3, NEAR)):
            close = np.maximum(likeness - floor, 0)
            found[own, column] = np.log1p(
                EXCESS_SCALE * np.einsum("ij,ij,ij->i", close, close, weight)
            )
    return pl.DataFrame(found, schema=["themed", "nearest", "related", "near"], orient="row")


def centrality(mentions: pl.DataFrame, tokens: Tokens, stems: pl.DataFrame) -> pl.DataFrame:
    """The TextRank score and count of each node's last word, among the user's stems."""
    first = mentions.filter(pl.col("node").diff().ne_missing(0))
    last_words = first.select(
        "user", stem=tokens.table["stem"].gather(first["start"] + first["length"] - 1)
    )
    scored = last_words.join(stems, on=["user", "stem"], how="left", maintain_order="left")
    return scored.select(
        textrank=pl.col("score").fill_null(0.5), stem_count=pl.col("count").fill_null(0)
    )


def handle_letters() -> pl.Expr:
    return squash(pl.col("handle")).str.replace_all(r"\d", "")


def in_handle() -> pl.Expr:
    """The share of `handle_letters` that the tag's words spell."""
    handle = pl.col("handle_letters")
    found = [
        pl.when((word.str.len_chars() > 2) & handle.str.contains(word, literal=True))
        .then(word.str.len_chars())
        .otherwise(0)
        for word in (pl.col("words").list.get(i, null_on_oob=True) for i in range(3))
    ]
    letters = handle.str.len_chars()
    begins_with_it = (letters > 3) & pl.col("key").str.starts_with(handle)
    return pl.max_horizontal(pl.sum_horizontal(found) / letters.clip(1), begins_with_it).clip(0, 1)


def concept_columns(timeline: pl.Expr) -> dict[str, pl.Expr]:
    """For a term, most of these are 0."""
    scaled = {
        name: pl.col(name).fill_null(0) * pl.col("scale")
        for name in ("user_sub", "user_top", "reply_sub", "reply_top", "replies")
    }
    tweets, tops = pl.col("tweets"), numbered_categories()["top"].unique(maintain_order=True)
    return {
        **{way: (pl.col(f"by_{way}") * pl.col("scale")).log1p() for way in WAYS.categories},
        **{f"{way}_share": pl.col(f"by_{way}") / tweets for way in WAYS.categories},
        **{kind: pl.col("type").eq_missing(kind) for kind in TYPES},
        **{f"top_{top}": pl.col("top").eq_missing(top) for top in tops},
        **{name: total.log1p() for name, total in scaled.items()},
        **{f"{name}_share": (total / timeline).sqrt() for name, total in scaled.items()},
        "with_replies": ((tweets + pl.col("replies").fill_null(0)) * pl.col("scale")).log1p(),
        # Its place among the user's candidates, and among those of its category.
        "place": tweets.rank("min", descending=True).over("user").log(),
        "place_in_sub": tweets.rank("min", descending=True).over("user", "sub").log(),
        "of_category": tweets / pl.max_horizontal(tweets, "user_sub"),
        "is_concept": pl.col("concept").is_not_null(),
        "is_category": pl.col("is_category").fill_null(False),
        "sources": pl.col("sources").log(),
    }


def feature_columns() -> dict[str, pl.Expr]:
    timeline = pl.col("timeline").clip(SHORTEST_TIMELINE, TIMELINE)
    undamped = pl.col("tweets") * pl.col("scale").sqrt()
    texts, count, occasions = pl.col("texts"), pl.col("count"), pl.col("occasions")
    topic = pl.coalesce("topic", (pl.col("best_topic") + pl.col("last_topic")) / 2)
    given = "is_hashtag is_proper is_verb is_lower is_repost goes_on is_modified cuts_name".split()
    given += "first_topic last_topic best_topic unknown_words best_burst word_zipf".split()
    given += "themed nearest related near own is_inferred about in_own_top in_own_sub".split()
    return (
        {name: pl.col(name) for name in given}
        | concept_columns(timeline)
        | {
            "share": (pl.col("tweets") / pl.col("timeline")).sqrt(),
            "is_readable": pl.col("is_readable"),
            "occasions": occasions.log(),
            "only_once": texts < 1.5,
            "weeks": pl.min_horizontal("weeks", texts).log(),
            "varied": pl.col("settings") / count,
            "timeline": timeline.log(),
            "textrank": (pl.col("textrank") * occasions / undamped).log(),
            "of_stem": (count / pl.max_horizontal(count, "stem_count")),
            "word_count": pl.col("words").list.len().clip(1, 4),
            "letters": pl.col("key").str.len_chars().clip(1, 25).log(),
            "has_digit": pl.col("key").str.contains(r"\d"),
            "is_known": pl.col("topic").is_not_null(),
            "topic": topic,
            "accounts": (pl.col("accounts").fill_null(0) + LEAST_ACCOUNTS).log(),
            "burst": pl.col("burst").fill_null(0),
            "lift": (occasions / timeline / (pl.col("rate").fill_null(0) + LEAST_RATE)).log(),
            "zipf": pl.col("zipf").fill_null(0),
        }
    )
