"""Handles as people type, paste or list them."""

import csv
import re
from pathlib import Path

from ...errors import UserError
from ..blocks import encoding_of, line_blocks
from ..formats import TABLE
from ..layout import find_paths
from ..members import disk_member
from ..reading import naming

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
    member = disk_member(path)
    with naming(member):
        text = b"".join(line_blocks(member, encoding_of(member, ""))).decode(errors="replace")
        lines = [line for line in text.splitlines() if line.strip() and line.strip()[0] != "#"]
        if not lines:
            raise UserError("it lists no handles.")
        rows = list(csv.reader(lines, delimiter=max(",;\t", key=lines[0].count)))
        if names := find_paths(TABLE, rows[0], {}).get("handle"):
            column = rows[0].index(names[0])
            return [row[column] for row in rows[1:] if row[column:] and row[column].strip()]
        # Guessing which cells of a table are handles would fetch strangers, at a price.
        if len(rows) > 1 and all(any(row[1:]) for row in rows):
            raise UserError("it looks like a table. Call its column of handles `handle`.")
        return re.findall(r'[^\s,;"]+', "\n".join(line.partition(" #")[0] for line in lines))
