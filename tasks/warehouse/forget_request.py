"""From the names that someone asks to have forgotten to the users and tweets meant."""

import re
from dataclasses import dataclass, field

import polars as pl

from ..errors import UserError
from ..sources.services.handles import PLATFORMS, bare_name
from ..workspace import Workspace
from .connection import Connection, execute, frame
from .forget import erase
from .tweets import staging

TWEET_LINK = re.compile(r"(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/.+/status/(\d+).*")


@dataclass
class Forgotten:
    users: int = 0
    tweets: int = 0
    unknown: list[str] = field(default_factory=list)
    had_tags: bool = False


def forget(workspace: Workspace, names: list[str], tweet_ids: list[str]) -> Forgotten:
    """`names` are users' handles, ids or links or, where no user has one, tweets' ids or links."""
    names, tweet_ids = _bare(names), _bare(tweet_ids)
    with staging(workspace) as stage:
        db = stage.db
        stage.begin()
        execute(db, "import/authors", withdrawn=[])
        stored, had_tags = frame(db, "forget/stored", ids=names + tweet_ids).row(0)
        users = {name: _user(db, name) for name in names}
        others = [name for name in names if not users[name]]
        tweet_ids += [name for name in others if name in stored or name.isdigit()]
        strangers = [name for name in others if name not in stored]
        keys = [("tweet", id) for id in tweet_ids] + [k for name in strangers for k in _keys(name)]
        gone = pl.DataFrame(
            {"user_id": sorted(set(filter(None, users.values())))}, {"user_id": str}
        )
        other_keys = pl.DataFrame(keys, {"kind": str, "key": str}, orient="row")
        execute(db, "forget/remember", users_gone=gone, other_keys=other_keys)
        count = erase(db, gone, pl.DataFrame({"tweet_id": tweet_ids}, {"tweet_id": str}))
        stage.merge()  # Users who have no tweets left go from `users`.
        stage.has_erased = True
    unknown = [name for name in dict.fromkeys(strangers + tweet_ids) if name not in stored]
    return Forgotten(len(gone), count, unknown, had_tags)


def _bare(names: list[str]) -> list[str]:
    def bare(name: str) -> str:
        link = TWEET_LINK.fullmatch(name)
        return link[1] if link else bare_name(name)

    return [found for name in names if (found := bare(name.strip()))]


def _user(db: Connection, name: str) -> str | None:
    found = frame(db, "forget/match", who=name)["user_id"].to_list()
    if len(found) > 1:
        raise UserError(
            f"{name} could be any of these users: {', '.join(found)}. "
            "Name the one to forget by that id. Nothing was changed."
        )
    return found[0] if found else None


def _keys(name: str) -> list[tuple[str, str]]:
    """How a user who is not here yet would be known, on any platform."""
    if name.isdigit() or name.startswith(("bluesky:", "mastodon:")):
        return [("user", name), ("tweet", name)]
    return [("handle", f"{platform}:@{name.lower()}") for platform in PLATFORMS]
