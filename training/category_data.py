"""The tweets that the category classifier learns from: labelled, invented and unlabelled."""

import hashlib
from pathlib import Path

import polars as pl

from fieldmarks.tasks.concepts.table import read_entries
from fieldmarks.tasks.ingest.readers.values import decode_text
from fieldmarks.tasks.text.clean import clean
from fieldmarks.tasks.text.language import FOREIGN_BELOW
from fieldmarks.tasks.text.slang import load_slang

from .corpora import read_general_tweets, read_timelines

LABELS = Path(__file__).with_name("labels")
# Public accounts' long tweets would otherwise outweigh all the others.
UNLABELLED_PER_ACCOUNT = 70
CATEGORIES = pl.element().filter(pl.element() != "none")


def text_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def real_tweets(data: Path) -> pl.DataFrame:
    """author (null in the general corpora), text, and `labels` where there are any."""
    sources = [read_timelines(data, name, held_out=False) for name in ("posts", "everyday")]
    sources.append(read_general_tweets(data).to_frame("text"))
    tweets = pl.concat(sources, how="diagonal").unique("text", keep="first", maintain_order=True)
    labelled = pl.read_csv(LABELS / "categories.tsv", separator="\t", infer_schema=False)
    tweets = tweets.with_columns(item=pl.Series(map(text_id, tweets["text"]), dtype=pl.String))
    is_early = pl.col("item").rank("ordinal").over("author") <= UNLABELLED_PER_ACCOUNT
    return (
        tweets.join(labelled, on="item", how="left", maintain_order="left")
        .filter(is_early | pl.col("created_at").is_null() | pl.col("categories").is_not_null())
        .select("author", "text", labels=pl.col("categories").str.split("; "))
    )


def invented_tweets() -> pl.DataFrame:
    entries = read_entries(LABELS / "invented_tweets.txt").filter(~pl.col("is_heading"))
    return entries.select(text="line", labels=pl.col("heading").list.first().str.split("; "))


def all_tweets(data: Path) -> pl.DataFrame:
    """The English ones, cleaned."""
    parts = (
        real_tweets(data).with_columns(is_real=True),
        invented_tweets().with_columns(is_real=False),
    )
    tweets = pl.concat(parts, how="diagonal")
    tweets = tweets.with_columns(
        decode_text(tweets["text"], entities=True), kind=pl.lit("original")
    )
    tweets = tweets.hstack(clean(tweets, load_slang()))
    english = tweets.filter(pl.col("evidence") >= FOREIGN_BELOW, pl.col("words") != "")
    return english.with_columns(pl.col("labels").list.eval(CATEGORIES))


def for_encoder(texts: pl.Series) -> list[str]:
    """Without short links, and with hashtags and handles split at their capitals."""
    plain = texts.str.replace_all(r"https?://t\.co/\S*|@user(name)?\b|https?://", " ")
    spaced = plain.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.replace_all(r"[#_\s]+", " ")
    return spaced.str.strip_chars().str.head(280).to_list()
