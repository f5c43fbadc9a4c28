"""Reading what the report and exports hold, from the private database or the published one."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ...sql import query
from ..db.connection import Connection, execute, frame
from ..screening.queries import screen_in_force
from ..screening.screen import Screen

INTERESTS, COMMUNITIES, TRENDS, MONTHS, ENTITIES = 16, 15, 8, 6, 10
PAGE = {"most_tags": 20, "most_edges": 30, "most_alike": 6, "longest": 600}
# Quoted tweets are most of the file, so a large report has fewer for each tag.
QUOTES, FEW_QUOTES, MANY_USERS = 3, 1, 2000
SPARE_QUOTES = 3
PART_ROWS = 200_000
INTEREST = {"user_id": pl.String, "rank": pl.Int32}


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


def top_entities(db: Connection, screen: Screen) -> pl.DataFrame:
    names = frame(db, "reports/page/entities", limit=screen.depth(ENTITIES))
    shown = names.filter(screen.showable(names["text"]))
    return shown.group_by("label", maintain_order=True).head(ENTITIES)


def choose_quotes(db: Connection, screen: Screen, most: int) -> pl.DataFrame:
    """The first `most` quotable tweets of each interest of the chosen users.

    Judging takes time, so later tweets are read only for the interests that still lack quotes.
    """
    execute(db, "reports/page/uses", **PAGE)
    quotes, after = pl.DataFrame(schema=INTEREST), 0
    for upto in (most, most + SPARE_QUOTES, sys.maxsize):
        served = quotes.group_by(*INTEREST).len().filter(pl.col("len") >= most)
        found = frame(db, "reports/page/to_quote", served=served, after=after, upto=upto)
        texts = found["text"].unique()
        quotable = pl.col("text").is_in(texts.filter(screen.quotable(texts)).implode())
        quotes, after = pl.concat([quotes, found.filter(quotable)], how="diagonal"), upto
    return quotes.sort("place").group_by(*INTEREST).head(most)


def read_contents(db: Connection, folder: Path, most_users: int) -> Contents:
    screen = screen_in_force(db, folder)
    users = frame(db, "reports/page/choose_users", limit=most_users, **PAGE)
    pages = frame(
        db,
        "reports/page/user_pages",
        user_ids=users["user_id"].to_list(),
        quotes=choose_quotes(db, screen, QUOTES if len(users) <= MANY_USERS else FEW_QUOTES),
        **PAGE,
    )
    trends, periods = (
        frame(db, "audiences/moved", since=None, who=None, limit=TRENDS),
        pl.DataFrame(),
    )
    if trends.is_empty():
        periods = frame(db, "audiences/periods", unit="month", who=None, limit=MONTHS)
    return Contents(
        totals=frame(db, "reports/page/totals").row(0, named=True),
        statuses=frame(db, "reports/page/statuses"),
        activity=frame(db, "reports/page/activity"),
        interests=frame(db, "reports/page/interests", limit=INTERESTS),
        communities=frame(db, "reports/page/communities", limit=COMMUNITIES),
        trends=trends,
        periods=periods,
        entities=top_entities(db, screen),
        index=users["entry"],
        pages=pages["page"],
    )


def read_table(db: Connection, folder: Path, name: str, **values: Any) -> Iterator[pl.DataFrame]:
    """The rows of sql/export/`name`.sql. The first frame is empty, so that there is always one."""
    # Results that were published before schema 8 hold every entity.
    screen = screen_in_force(db, folder) if name == "entities" else None
    reader = db.sql(query(f"reports/export/{name}"), params=values).to_arrow_reader(PART_ROWS)
    yield pl.DataFrame(reader.schema.empty_table())
    for part in map(pl.DataFrame, reader):
        if screen:
            part = part.filter(screen.showable(part["text"]))
        yield part
