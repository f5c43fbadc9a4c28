"""From a format's fields to tweets: keys, kind, text and time."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from ..options import DateOrder
from . import limits
from .batch import Batch
from .formats import FLAGS, TABLE, Format
from .times import TIME, parse_times, time_of_id
from .values import MISSING, UNDECODABLE, bare_handle, decode_text, exact_ids

# `author` is the account's id or, where the source gives none, HANDLE_KEY and the handle.
TWEET = pl.Schema(
    {
        "tweet_id": pl.String(),
        "author": pl.String(),
        "handle": pl.String(),
        "created_at": TIME,
        "kind": pl.String(),
        "text": pl.String(),
    }
)
HANDLE_KEY = "x:@"
KINDS = ["original", "quote", "reply", "repost"]
TEXT_FIELDS = ("id", "handle", "account", "time", "text")
REPOST_MARK = r"^RT @\w+:?\s*"


def tidy(batch: Batch, date_order: Callable[[], DateOrder]) -> Batch:
    """The batch's tweets, with the rows that lack an author or a text kept aside."""
    if batch.rows.is_empty():
        return replace(batch, rows=TWEET.to_frame())
    rows = batch.rows.filter(~pl.col("advert")) if "advert" in batch.rows else batch.rows
    adverts = len(batch.rows) - len(rows)
    absent = [pl.lit(None, pl.String).alias(name) for name in TEXT_FIELDS if name not in rows]
    rows = rows.with_columns(absent)
    rows = rows.with_columns(exact_ids(rows["id"]).alias("tweet_id"))
    rows = _with_text(_with_author(rows, batch.format), batch.format)
    rows = rows.with_columns(_fault().alias("fault"))
    faulty = rows.filter(pl.col("fault").is_not_null())
    rows = rows.filter(pl.col("fault").is_null()) if len(faulty) else rows
    rows = rows.with_columns(created_at=_times(rows, batch.format, date_order))
    undated = rows.filter(pl.col("created_at").is_null())["time"].cast(pl.String)
    return replace(
        batch,
        rows=rows.select(TWEET.names()),
        unreadable=batch.unreadable + faulty.select("line", "fault").rows(),
        passed_over=batch.passed_over + adverts,
        superseded=_superseded(rows),
        undated=int((~undated.str.strip_chars().str.to_lowercase().is_in(MISSING)).sum()),
    )


def _with_author(rows: pl.DataFrame, format: Format) -> pl.DataFrame:
    """Worked out once for each distinct author, as authors repeat."""
    authors = rows.select("handle", "account").unique()
    handle, account = bare_handle(pl.col("handle")), pl.lit(exact_ids(authors["account"]))
    # A small number beside a handle is the file's own numbering, and rounded ids collide.
    trusted = account.str.contains(r"^\d{5,}$" if format.fields is TABLE.fields else r"^\d+$")
    trusted &= ~account.str.contains(r"^\d{15}0{3,}$")
    trusted |= account.str.contains(r"^(?:bluesky|mastodon):")
    known = pl.when(trusted).then(account)
    name = pl.coalesce(handle, pl.when(known.is_null()).then(account))
    numbered = known.is_null() & name.str.contains(r"^\d+$")
    authors = authors.with_columns(
        author=pl.coalesce(
            known, pl.when(numbered).then(name), HANDLE_KEY + name.str.to_lowercase()
        ),
        spelling=pl.when(~numbered).then(name),
    )
    ruined = pl.col("spelling").str.contains(r"^\d[.,]\d+[eE]\+?\d\d$").fill_null(False)
    rows = rows.join(
        authors.filter(~ruined),
        on=["handle", "account"],
        how="left",
        nulls_equal=True,
        maintain_order="left",
    )
    return rows.drop("handle").rename({"spelling": "handle"})


def _with_text(rows: pl.DataFrame, format: Format) -> pl.DataFrame:
    def decoded(name: str) -> pl.Series:
        texts = rows[name]
        if format.escaped_newlines:
            texts = texts.str.replace_all("\\n", "\n", literal=True)
        return decode_text(texts, entities=not format.decoded)

    texts = [decoded(name) for name in ("text", "original") if name in rows]
    rows = rows.with_columns(texts).with_columns(kind=_kind(rows.columns))
    if format.decoded:
        return rows
    text = pl.col("text").str.replace(REPOST_MARK, "")
    if "original" in rows:
        fuller = (pl.col("kind") == "repost") & (pl.col("original") != "")
        text = pl.when(fuller).then("original").otherwise(text)
    return rows.with_columns(text=text)


def _kind(columns: list[str]) -> pl.Expr:
    """Repost beats reply beats quote. With no reply field, a leading @ means a reply."""
    flag = {name: pl.col(name) if name in columns else pl.lit(False) for name in FLAGS}
    if "conversation" in columns:
        conversation = pl.col("conversation").map_batches(exact_ids, pl.String)
        flag["reply"] = (conversation != pl.col("tweet_id")).fill_null(
            pl.col("text").str.starts_with("@")
        )
    elif "reply" not in columns:
        flag["reply"] = pl.col("text").str.starts_with("@")
    if "links" in columns:
        # A long tweet links to itself as /i/web/status/ID, and a picture adds /photo/1.
        flag["quote"] = pl.col("links").str.contains(r'(?:twitter|x)\.com/\w+/status/\d+/?["?]')
    kind = (
        pl.when(flag["repost"] | pl.col("text").str.starts_with("RT @"))
        .then(pl.lit("repost"))
        .when(flag["reply"])
        .then(pl.lit("reply"))
        .when(flag["quote"])
        .then(pl.lit("quote"))
        .otherwise(pl.lit("original"))
    )
    if "kind" not in columns:
        return kind
    stated = pl.col("kind").str.to_lowercase().replace("retweet", "repost")
    return pl.when(stated.is_in(KINDS)).then(stated).otherwise(kind)


def _fault() -> pl.Expr:
    text, author = pl.col("text"), pl.col("author")
    faults = {
        "it has no text": text.is_null() | (text == ""),
        "it has no author": author.is_null(),
        f"its text is over {limits.TEXT_CHARACTERS:,} characters": (
            text.str.len_chars() > limits.TEXT_CHARACTERS
        ),
        f"its author or id is over {limits.NAME_CHARACTERS} characters": pl.any_horizontal(
            pl.col("author", "handle", "tweet_id").str.len_chars() > limits.NAME_CHARACTERS
        ),
        "it is not in the file's encoding (name another with --encoding)": pl.any_horizontal(
            pl.col("text", "author").str.contains(UNDECODABLE, literal=True)
        ),
    }
    return pl.coalesce(pl.when(test).then(pl.lit(reason)) for reason, test in faults.items())


def _times(rows: pl.DataFrame, format: Format, date_order: Callable[[], DateOrder]) -> pl.Series:
    from_id = time_of_id(rows["tweet_id"]) if format.time_from_id else None
    if from_id is not None and not from_id.has_nulls():
        return from_id
    stated = rows["time"]
    if "clock" in rows and stated.dtype == pl.String:
        day, clock = pl.col("time").str.strip_suffix(" 00:00:00"), pl.col("clock")
        apart = ~day.str.contains(":") & clock.str.contains(r"^\s*\d\d?:\d\d")
        stated = rows.select(pl.when(apart).then(day + " " + clock).otherwise("time")).to_series()
    times = parse_times(stated, date_order)
    return times if from_id is None else from_id.fill_null(times)


def _superseded(rows: pl.DataFrame) -> list[str]:
    """Only versions older than a tweet in hand, so that an edit never leaves nothing."""
    if "edits" not in rows:
        return []
    edited = rows.filter(pl.col("edits").str.contains(",", literal=True))
    versions = edited.select("tweet_id", pl.col("edits").str.extract_all(r"\d+")).explode("edits")
    number = pl.col("edits").cast(pl.UInt64, strict=False)
    older = number < pl.col("tweet_id").cast(pl.UInt64, strict=False)
    return versions.filter(older)["edits"].to_list()
