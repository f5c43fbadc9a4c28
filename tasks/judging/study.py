"""Writing a study: a blind sheet, the tweets to read, and the key that judges must not see."""

import json
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from ..core.errors import UserError
from ..core.handles import bare_name
from ..ingest.readers.sheets import read_rows
from ..reports.writers import write_csv

Row = dict[str, Any]
KEY, SHEET, TWEETS = "key.json", "sheet.csv", "tweets.txt"
GUIDE = """\
Read a user's tweets, then mark each of their tags in sheet.csv: y if it is right, n if it is not.

A tag is right when, alone, it names an interest or concern that the user's tweets show: a topic,
activity, cause, work, team, product, event or place.

Wrong are filler (today, people), slang, fragments (puerto), passing mentions, the user's own name,
and the name of anyone who isn't famous.
"""


def outside_tags(path: Path, users: list[Row]) -> list[Row]:
    """Another tool's top tens, from a table of handle, rank and tag. The file names the method."""
    ids = {user["handle"].lower(): user["user_id"] for user in users}
    tags = []
    for line, row in read_rows(path, ["handle", "rank", "tag"]):
        rank = row["rank"].removesuffix(".0")
        if not (rank.isdecimal() and int(rank)):
            raise UserError(f"{path.name}, line {line}: ranks count from 1, not {row['rank']!r}.")
        if (user_id := ids.get(bare_name(row["handle"]).lower())) and int(rank) <= 10:
            tags.append({**row, "user_id": user_id, "method": path.stem, "rank": int(rank)})
    if not tags:
        raise UserError(f"{path.name} has no tags for the users in this study.")
    return tags


def pool(users: list[Row], tags: list[Row], seed: int) -> list[Row]:
    """One item per user and tag, shuffled within each user, with every method's rank for it.

    Tags are put in lower case and without `#`, which would otherwise give a method away.
    """
    ranks: dict[str, dict[str, list[tuple[str, int]]]] = defaultdict(lambda: defaultdict(list))
    for tag in tags:
        shown = tag["tag"].lower().removeprefix("#")
        ranks[tag["user_id"]][shown].append((tag["method"], tag["rank"]))
    rng, items = random.Random(seed), []
    for user in users:
        own = ranks[user["user_id"]]
        items += [
            {"user_id": user["user_id"], "handle": user["handle"], "tag": tag, "ranks": own[tag]}
            for tag in rng.sample(sorted(own), len(own))
        ]
    return items


def reading(users: list[Row], tweets: list[Row]) -> str:
    lines = defaultdict(list)
    for tweet in tweets:
        mark = "(repost) " if tweet["kind"] == "repost" else ""
        lines[tweet["user_id"]].append(f"- {mark}{' '.join(tweet['text'].split())}\n")
    return GUIDE + "".join(
        f"\n===== {user['handle']} =====\n{''.join(lines[user['user_id']])}" for user in users
    )


def write_study(folder: Path, users: list[Row], items: list[Row]) -> None:
    """The sheet and the key. TWEETS holds `reading`."""
    if any((folder / name).exists() for name in (KEY, SHEET, TWEETS)):
        raise UserError(f"{folder} already holds a study. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    sheet = pl.DataFrame(items, {"handle": str, "tag": str}).with_row_index("item", 1)
    write_csv(iter([sheet.with_columns(right=None)]), folder / SHEET)
    (folder / KEY).write_text(json.dumps({"users": users, "items": items}), encoding="utf-8")


def read_key(folder: Path) -> tuple[list[Row], list[Row]]:
    """A study's users and items."""
    if not (folder / KEY).is_file():
        raise UserError(f"{folder} has no {KEY}. Name the folder that `judge sample` made first.")
    key = json.loads((folder / KEY).read_text(encoding="utf-8"))
    return key["users"], key["items"]
