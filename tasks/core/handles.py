"""Handles as people type or paste them. Imports nothing heavy."""

import re

DOMAIN = r"[a-z0-9](?:[a-z0-9.-]{0,250}[a-z0-9])?"
SERVER = rf"(?P<server>{DOMAIN}(?::\d{{1,5}})?)"
SHAPES = {
    "x": (r"@?(\w{1,15})", r"(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/@?(\w{1,15})(?:[/?].*)?"),
    "bluesky": (
        rf"@?({DOMAIN}|did:[a-z]+:[\w.:%-]+)",
        r"(?:https?://)?bsky\.app/profile/([\w.:%-]+)/?(?:\?.*)?",
    ),
    "mastodon": (
        rf"@?(?P<name>[\w.-]+)@{SERVER}",
        rf"(?:https?://)?{SERVER}/(?:@|users/)(?P<name>[\w.-]+)/?(?:\?.*)?",
    ),
}
PLATFORMS = tuple(SHAPES)
EXAMPLES = {"x": "@name", "bluesky": "name.bsky.social", "mastodon": "name@example.social"}


def normal_handle(platform: str, typed: str) -> str | None:
    """The handle in a handle or a profile's link, or None if the platform has no such handle."""
    for shape in SHAPES[platform]:
        if found := re.fullmatch(shape, typed.strip(), re.ASCII | re.IGNORECASE):
            if platform == "mastodon":
                return f"{found['name']}@{found['server']}".lower()
            bare = platform == "bluesky" and not re.search("[.:]", found[1])
            return found[1].lower() + (".bsky.social" if bare else "")
    return None


def bare_name(typed: str) -> str:
    """The handle or id in what was typed: a link to a profile on any platform, or `@name`."""
    linked = (normal_handle(platform, typed) for platform in PLATFORMS if "/" in typed)
    return next(filter(None, linked), typed.strip().removeprefix("@"))
