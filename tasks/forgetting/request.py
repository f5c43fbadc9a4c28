"""From the names that someone asks to have forgotten to the users and tweets meant."""

import re
from dataclasses import dataclass

import polars as pl

from ..core.errors import UserError
from ..core.handles import PLATFORMS, bare_name
from ..db.connection import Connection, execute, frame
from ..db.results import rows
from ..ingest.queries import staging
from ..ingest.readers.batch import Batch
from ..workspace import Workspace

TWEET_LINK = re.compile(r"(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/.+/status/(\d+).*")


@dataclass(frozen=True)
class Forgotten:
    """`unknown` gives each name that matched nothing, with the handles that are nearly the same."""

    users: int
    tweets: int
    items: int
    unknown: dict[str, list[str]]


def forget(workspace: Workspace, typed_users: list[str], typed_tweets: list[str]) -> Forgotten:
    """Users go by handle, id or link. A name that is no user's may be a tweet's id or link."""
    with staging(workspace) as stage:
        db = stage.db
        stage.begin()
        execute(db, "ingest/authors", withdrawn=[])
        names = [name for typed in typed_users for name in _names_in(db, typed)]
        tweet_ids = [_bare(id) for typed in typed_tweets for id in re.findall(r"[^\s,;]+", typed)]
        if not names and not tweet_ids:
            raise UserError("Name the users or the tweets to forget.")
        stored = set(frame(db, "forgetting/stored", ids=names + tweet_ids)["id"])
        users = {name: user for name in names if (user := _user(db, name))}
        others = [name for name in names if name not in users]
        strangers = [name for name in others if name not in stored]
        keys = [("handle" if id.startswith("x:@") else "user", id) for id in users.values()]
        keys += [key for name in strangers for key in _keys(name)]
        execute(
            db, "forgetting/remember", user_keys=pl.DataFrame(keys, ["kind", "key"], orient="row")
        )
        stage.add_faults(Batch(deleted=tweet_ids + [x for x in others if x in stored or _is_id(x)]))
        before = frame(db, "forgetting/unimport/totals")
        stage.merge()
        removed = (before - frame(db, "forgetting/unimport/totals")).row(0, named=True)
        unknown = {
            name: [row["handle"] for row in rows(db, "db/near_handles", name=name)]
            for name in strangers + tweet_ids
            if name not in stored
        }
    return Forgotten(len(set(users.values())), removed["tweets"], removed["items"], unknown)


def _bare(name: str) -> str:
    link = TWEET_LINK.fullmatch(name := name.strip(" \t\r\n\"'“”‘’"))
    return link[1] if link else bare_name(name)


def _names_in(db: Connection, typed: str) -> list[str]:
    """One field may list several. But an author from a file can be called `Kiln, Mara`."""
    if _matches(db, whole := _bare(typed)):
        return [whole]
    if len(listed := re.split(r"[,;\n]", typed)) > 1:
        return [name for part in listed for name in _names_in(db, part)]
    words = typed.split()
    known = [bool(_matches(db, _bare(word))) for word in words]
    sure = [
        is_known or re.search(r"^@|/|^\d+$", x) for x, is_known in zip(words, known, strict=True)
    ]
    if all(sure):
        return [name for name in map(_bare, words) if name]
    if any(known):
        raise UserError(
            "A name with spaces in it matches nobody, but a part of it does. If it is several "
            "names, put commas between them. Nothing was changed."
        )
    return [whole] if whole else []


def _matches(db: Connection, name: str) -> list[str]:
    return frame(db, "forgetting/match", who=name)["user_id"].to_list()


def _user(db: Connection, name: str) -> str | None:
    if len(found := _matches(db, name)) > 1:
        raise UserError(
            f"{name} could be any of these users: {', '.join(found)}. "
            "Name the one to forget by that id. Nothing was changed."
        )
    return found[0] if found else None


def _is_id(name: str) -> bool:
    return name.isdigit() or name.startswith(("bluesky:", "mastodon:"))


def _keys(name: str) -> list[tuple[str, str]]:
    """How a user who is not here yet would be known, on any platform."""
    if _is_id(name):
        return [("user", name)]
    return [("handle", f"{platform}:@{name.lower()}") for platform in PLATFORMS]
