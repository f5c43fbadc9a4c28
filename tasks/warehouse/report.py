"""Reading what the report shows, from the private database or the published one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ..audiences.screening import sensitive_pattern, showable
from ..ranking.screen import Screen, load_screen
from .connection import Connection, frame

INTERESTS, COMMUNITIES, TRENDS, MONTHS, ENTITIES = 16, 15, 8, 6, 10
PAGE = {"most_tags": 20, "most_edges": 30, "most_alike": 6, "longest": 600}
# Quoted tweets are most of the file, so a large report has fewer for each tag.
QUOTES, FEW_QUOTES, MANY_USERS = 3, 1, 2000


@dataclass(frozen=True)
class Contents:
    """`index` and `pages` have an item of JSON for each user who has a page.

    `periods` takes the place of `trends` where there are none.
    """

    totals: dict[str, Any]
    statuses: pl.DataFrame
    activity: pl.DataFrame
    interests: pl.DataFrame
    communities: pl.DataFrame
    trends: pl.DataFrame
    periods: pl.DataFrame
    entities: pl.DataFrame
    index: pl.Series
    pages: pl.Series


def screen_in_force(db: Connection, folder: Path) -> Screen:
    """The workspace's lists, as far as the stored tags were screened by them."""
    return load_screen(folder, keep_sensitive=frame(db, "report/keep_sensitive").item())


def top_entities(db: Connection, screen: Screen) -> pl.DataFrame:
    names = frame(db, "report/entities", limit=screen.depth(ENTITIES))
    shown = names.filter(pl.col("text").is_in(showable(names["text"], screen).implode()))
    return shown.group_by("label", maintain_order=True).head(ENTITIES)


def read_contents(db: Connection, folder: Path, most_users: int) -> Contents:
    screen = screen_in_force(db, folder)
    users = frame(db, "report/choose_users", limit=most_users, **PAGE)
    pages = frame(
        db,
        "report/user_pages",
        user_ids=users["user_id"].to_list(),
        quotes=QUOTES if len(users) <= MANY_USERS else FEW_QUOTES,
        sensitive=sensitive_pattern(folder, screen),
        **PAGE,
    )
    trends, periods = (
        frame(db, "audiences/moved", since=None, who=None, limit=TRENDS),
        pl.DataFrame(),
    )
    if trends.is_empty():
        periods = frame(db, "audiences/periods", unit="month", who=None, limit=MONTHS)
    return Contents(
        totals=frame(db, "report/totals").row(0, named=True),
        statuses=frame(db, "report/statuses"),
        activity=frame(db, "report/activity"),
        interests=frame(db, "report/interests", limit=INTERESTS),
        communities=frame(db, "report/communities", limit=COMMUNITIES),
        trends=trends,
        periods=periods,
        entities=top_entities(db, screen),
        index=users["entry"],
        pages=pages["page"],
    )
