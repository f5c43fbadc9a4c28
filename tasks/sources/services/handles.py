"""Handles as people type, paste or list them."""

import re
from pathlib import Path

from ...errors import UserError
from ..formats import TABLE
from ..layout import find_paths
from ..text_file import read_rows, read_text

DOMAIN = r"[a-z0-9](?:[a-z0-9.-]{0,250}[a-z0-9])?"
SHAPES = {
    "x": (r"@?(\w{1,15})", r"(?:https?://)?(?:\w+\.)?(?:twitter|x)\.com/@?(\w{1,15})(?:[/?].*)?"),
    "bluesky": (
        rf"@?({DOMAIN}|did:[a-z]+:[\w.:%-]+)",
        r"(?:https?://)?bsky\.app/profile/([\w.:%-]+)/?",
    ),
    "mastodon": (
        rf"@?(?P<name>[\w.-]+)@(?P<server>{DOMAIN}(?::\d{{1,5}})?)",
        rf"https?://(?P<server>{DOMAIN}(?::\d{{1,5}})?)/(?:@|users/)(?P<name>[\w.-]+)/?",
    ),
}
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


def listed_handles(path: Path) -> list[str]:
    """A list with any separators and `#` comments, or a table with a column of handles."""
    lines = [line.partition(" #")[0].strip() for line in read_text(path).splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    if not lines:
        raise UserError(f"{path.name} lists no handles.")
    rows = [re.split(r'"? *[,;\t] *"?', line.strip('"')) for line in lines]
    if names := find_paths(TABLE, rows[0], {}).get("handle"):
        column = names[0].strip().lower()
        return [row[column] for _, row in read_rows(path, [column])]
    # Guessing which cells of a table are handles would fetch strangers, at a price.
    if len(rows) > 1 and all(any(row[1:]) for row in rows):
        raise UserError(f"{path.name} looks like a table. Call its column of handles `handle`.")
    return re.findall(r'[^\s,;"]+', "\n".join(lines))
