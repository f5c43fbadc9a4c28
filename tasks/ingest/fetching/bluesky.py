"""Bluesky's public AppView, which needs no login."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from .http import Host, body_of
from .model import Account, OptedOut, Page, Problem, find_each, kind_of, read_items, utc

ADDRESS_VARIABLE = "FIELDMARKS_BLUESKY_API"
OPT_OUT = "!no-unauthenticated"
LARGEST_PAGE = 100


class Bluesky:
    platform = "bluesky"

    def __init__(self, say: Callable[[str], None]) -> None:
        address = os.environ.get(ADDRESS_VARIABLE) or "https://public.api.bsky.app"
        self.host = Host(address, None, say)

    def find(self, handles: list[str]) -> Iterator[tuple[str, Account | Problem]]:
        return find_each(handles, self._profile)

    def recheck(self, account: Account) -> Account:
        return self._profile(_did(account))

    def _profile(self, actor: str) -> Account:
        profile = body_of(self.host.get("/xrpc/app.bsky.actor.getProfile", {"actor": actor}))
        user_id = "bluesky:" + profile["did"]
        if _has_opted_out(profile):
            raise OptedOut(user_id, OPT_OUT)
        # Everyone whose domain has lapsed is called handle.invalid.
        lapsed = profile["handle"] == "handle.invalid"
        return Account(user_id, profile["did"] if lapsed else profile["handle"])

    def page(self, account: Account, since: str | None, cursor: str | None, size: int) -> Page:
        """The feed has no "since", so it is read until a known post appears."""
        params = {"actor": _did(account), "limit": min(size, LARGEST_PAGE), "cursor": cursor}
        body = body_of(self.host.get("/xrpc/app.bsky.feed.getAuthorFeed", params))
        # A pinned post comes first whatever its age, and again in its place.
        items = [item for item in body["feed"] if _reason(item) != "reasonPin"]
        times = {id(item): _feed_time(item) for item in items}
        new = [i for i in items if not (since and (at := times[id(i)]) and at <= utc(since))]
        newest = max(filter(None, times.values()), default=None)
        tweets, problems = read_items(new, account, lambda item: _tweet(item, account))
        cursor = body.get("cursor") if len(new) == len(items) else None
        return Page(
            tweets, len(new), newest.isoformat() if new and newest else None, cursor, problems
        )


def _did(account: Account) -> str:
    return account.user_id.removeprefix("bluesky:")


def _has_opted_out(view: dict[str, Any]) -> bool:
    return any(label["val"] == OPT_OUT and not label.get("neg") for label in view.get("labels", []))


def _reason(item: dict[str, Any]) -> str:
    return str(item.get("reason", {}).get("$type")).rpartition("#")[2]


def _feed_time(item: dict[str, Any]) -> datetime | None:
    """`createdAt` is whatever the client said, so a post is no later than when it was indexed."""
    post = item.get("post", {})
    stated = [post.get("indexedAt"), post.get("record", {}).get("createdAt")]
    times = []
    for time in [item["reason"].get("indexedAt")] if _reason(item) == "reasonRepost" else stated:
        with suppress(TypeError, ValueError, OverflowError):
            times.append(utc(time))
    return min(times, default=None)


def _tweet(item: dict[str, Any], account: Account) -> dict[str, Any] | None:
    post, is_repost = item["post"], _reason(item) == "reasonRepost"
    poster = item["reason"]["by"] if is_repost else post["author"]
    if poster["did"] != _did(account) or _has_opted_out(post["author"]) or _has_opted_out(post):
        return None
    record, key = post["record"], post["uri"].rpartition("/")[2]
    if is_repost:
        key = "repost-" + hashlib.sha256(post["uri"].encode()).hexdigest()[:16]
    embedded = record.get("embed", {}).get("$type", "")
    quote = embedded.startswith("app.bsky.embed.record")
    return {
        "tweet_id": f"{account.user_id}/{key}",
        "created_at": _feed_time(item),
        "kind": kind_of(repost=is_repost, reply=record.get("reply"), quote=quote),
        "text": _with_whole_links(record),
    }


def _with_whole_links(record: dict[str, Any]) -> str:
    """Clients show a link as `example.org/a-lo...`, which would be read as words."""
    text = record["text"].encode(errors="replace")
    links = {
        (facet["index"]["byteStart"], facet["index"]["byteEnd"]): feature["uri"]
        for facet in record.get("facets") or []
        for feature in facet["features"]
        if feature.get("$type") == "app.bsky.richtext.facet#link"
    }
    for (start, end), uri in sorted(links.items(), reverse=True):
        if re.fullmatch(rb"\S+\.\S+", text[start:end]):
            text = text[:start] + uri.encode() + text[end:]
    return str(text, "utf-8", "ignore")
