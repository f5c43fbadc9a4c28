"""X account archives. Only tweets and the account's name are opened."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from ..options import ImportOptions
from .batch import Batch, NotTweets
from .blocks import text_blocks
from .formats import ARCHIVE
from .json_paths import value_at
from .json_records import read_json
from .json_text import parse, split_records
from .members import Member
from .times import parse_times

TWEET_FILE = re.compile(r"(?:tweets?|community-tweet)(?:-part\d+)?\.js")
NOTE_FILE = re.compile(r"note-tweet(?:-part\d+)?\.js")
ACCOUNT_FILE = re.compile(r"account\.js")
OTHER_FILE = re.compile(r"manifest\.js|direct-messages\.js|like\.js")
SECTION = re.compile(rb"\s*window\.YTD\.(\w+)")
TWEET_SECTIONS = (b"tweet", b"tweets", b"community_tweet")
NOTE_SECONDS = 5  # A note is stored a moment before its tweet.


def without_private_parts(members: list[Member]) -> list[Member]:
    """Of each archive among the files, keep only those that hold its tweets."""
    marks = (ACCOUNT_FILE, OTHER_FILE)
    folders = {m.path.parent for m in members if any(mark.fullmatch(m.path.name) for mark in marks)}
    roots = {folder.parent if folder.name == "data" else folder for folder in folders}

    def is_private(member: Member) -> bool:
        parts = ("data", "assets", "Your archive.html")
        inside = any(member.path.is_relative_to(root / part) for root in roots for part in parts)
        if member.path.parent in folders and member.path.suffix == ".js":
            return not TWEET_FILE.fullmatch(member.path.name)
        return inside

    return [member for member in members if not is_private(member)]


def is_archive_part(head: bytes) -> bool:
    section = SECTION.match(head)
    if section and section[1] not in TWEET_SECTIONS:
        raise NotTweets("it is a part of an X archive that is never read. Import the whole zip.")
    return bool(section)


def read_archive_part(
    blocks: Iterator[bytes], beside: list[Member], options: ImportOptions
) -> Iterator[Batch]:
    """`beside` are the files in the same folder, which name the account and hold long texts."""
    account = next(_records(beside, ACCOUNT_FILE), None)
    author = {
        field: pl.lit(str(value))
        for field, key in (("handle", "username"), ("account", "accountId"))
        if (value := value_at(account, f"account.{key}"))
    }
    notes = _notes(beside)
    for batch in read_json(split_records(blocks), options.with_author(), ARCHIVE):
        yield replace(batch, rows=_with_notes(batch.rows, notes).with_columns(**author))


def _records(members: list[Member], name: re.Pattern[str]) -> Iterator[Any]:
    for member in members:
        if name.fullmatch(member.path.name) and member.head(1):
            for records in split_records(text_blocks(member, "utf-8")):
                for text in records.texts:
                    with suppress(ValueError):
                        yield parse(text)


def _notes(members: list[Member]) -> pl.DataFrame:
    paths = ("noteTweet.createdAt", "noteTweet.core.text")
    rows = [[value_at(note, path) for path in paths] for note in _records(members, NOTE_FILE)]
    texts = [row for row in rows if all(isinstance(value, str) for value in row)]
    return pl.DataFrame(texts, {"time": pl.String, "note": pl.String}, orient="row")


def _with_notes(rows: pl.DataFrame, notes: pl.DataFrame) -> pl.DataFrame:
    """A note has no tweet id, so it is matched by its time and its opening words."""
    if notes.is_empty() or rows.is_empty():
        return rows

    def keyed(frame: pl.DataFrame, text: str) -> pl.DataFrame:
        # Only the tweet has the mentions that open a reply, and only it has entities.
        bare = pl.col(text).str.replace_all(r"^(?:@\w+\s+)+|https?://\S+|&\w+;|\W", "")
        return frame.with_columns(
            opening=bare.str.head(30), at=parse_times(frame["time"], lambda: "auto")
        ).sort("at")

    matched = keyed(rows, "text").join_asof(
        keyed(notes, "note").select("opening", "at", "note"),
        on="at",
        by="opening",
        strategy="nearest",
        tolerance=f"{NOTE_SECONDS}s",
        check_sortedness=False,
    )
    return matched.with_columns(text=pl.coalesce("note", "text")).select(rows.columns)
