"""What the three services have in common."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Protocol

import polars as pl

from ..readers.tidy import TWEET
from ..readers.values import decode_text

# What reading an answer raises when it is not in the shape that the service documents.
MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError)


class Problem(Exception):
    """One account cannot be fetched now. The others go on."""


class OptedOut(Problem):
    """The account's owner has asked not to be collected."""

    def __init__(self, user_id: str, flag: str) -> None:
        super().__init__(f"it has opted out of being collected ({flag})")
        self.user_id = user_id


class Stop(Exception):
    """Nothing more can be fetched from this service now. What was fetched is kept."""


@contextmanager
def expected_form() -> Iterator[None]:
    try:
        yield
    except MISSHAPEN as error:
        raise Problem("the service's answer was not in the expected form") from error


def now() -> str:
    return datetime.now(UTC).isoformat()


@dataclass
class Progress:
    """What has been read of a timeline: one unbroken stretch, and perhaps a newer one."""

    wanted: int = 0  # How far back to go, in tweets.
    depth: int = 0  # How far back the stretch goes.
    newest: str | None = None  # The service's mark for the stretch's newest tweet.
    older: str | None = None  # The cursor that extends the stretch backwards.
    # While catching up, the newer stretch: its newest mark, and the cursor that closes the gap.
    top: str | None = None
    gap: str | None = None


@dataclass
class Account:
    user_id: str
    handle: str
    seen_at: str = field(default_factory=now)  # When the service last confirmed the handle.
    read_at: str = ""  # When its timeline was last read to the end.
    progress: Progress = field(default_factory=Progress)


@dataclass
class Page:
    tweets: pl.DataFrame
    size: int  # Items on the page, whether or not each became a tweet.
    newest: str | None
    cursor: str | None  # None on the last page.
    problems: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)


class Service(Protocol):
    platform: str

    def find(self, handles: list[str]) -> Iterator[tuple[str, Account | Problem]]:
        """Each handle's account, or why it has none that may be fetched."""

    def recheck(self, account: Account) -> Account:
        """A followed account as it is today, renamed or not."""

    def page(self, account: Account, since: str | None, cursor: str | None, size: int) -> Page:
        """About `size` tweets, newest first, that are newer than the mark `since`."""


def find_each(
    handles: list[str], find_one: Callable[[str], Account]
) -> Iterator[tuple[str, Account | Problem]]:
    for handle in handles:
        try:
            with expected_form():
                account = find_one(handle)
        except Problem as problem:
            yield handle, problem
        else:
            yield handle, account


def read_items(
    items: Iterable[Any], account: Account, read: Callable[[Any], dict[str, Any] | None]
) -> tuple[pl.DataFrame, list[str]]:
    """The tweets that `read` makes of the items, and a problem for each misshapen item."""
    rows, problems = [], []
    for item in items:
        try:
            if row := read(item):
                text = row["text"].encode(errors="ignore").decode()
                rows.append(row | {"author": account.user_id, "text": text})
        except MISSHAPEN:
            problems.append("a post was not in the expected form, and is left out")
    tweets = pl.DataFrame(rows, TWEET)
    tweets = tweets.with_columns(decode_text(tweets["text"], entities=False))
    return tweets.filter(pl.col("text") != ""), problems


def utc(time: str) -> datetime:
    moment = datetime.fromisoformat(time)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def kind_of(*, repost: object, reply: object, quote: object) -> str:
    return "repost" if repost else "reply" if reply else "quote" if quote else "original"
