"""The categories that a workspace's categories.txt adds, each known by some words or tweets."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ..core.errors import UserError
from ..screening.screen import Screen
from ..text.lists import Line, read_lines
from .table import load_categories

MOST_CATEGORIES, LONGEST_NAME = 200, 60
# A line whose parts between commas have no more words than this is a list. Any other is a tweet.
LONGEST_PHRASE = 4


@dataclass(frozen=True)
class OwnCategory:
    name: str
    parent: str | None
    phrases: list[str]
    tweets: list[str]


def category_of(lines: list[Line], screen: Screen) -> OwnCategory:
    first, shipped = lines[0], load_categories()
    if not first.section:
        raise first.error("put it under a category's name, such as [beekeeping].")
    parent, _, name = (part.strip() for part in first.section.replace("›", ">").rpartition(">"))
    tops = shipped.filter(pl.col("parent").is_null())["category"].to_list()
    if parent and parent not in tops:
        raise first.error(f"{parent!r} is not a top category. They are: {', '.join(tops)}.")
    if not 0 < len(name) <= LONGEST_NAME or name in shipped["category"].str.to_lowercase():
        raise first.error(
            f"give a name that no shipped category has, of up to {LONGEST_NAME} letters."
        )
    phrases, tweets = [name], []
    for line in lines:
        parts = [part.strip() for part in line.text.split(",") if part.strip()]
        if all(len(part.split()) <= LONGEST_PHRASE for part in parts):
            phrases += parts
        else:
            tweets.append(line.text)
    verdicts = screen.verdicts(pl.Series(phrases + tweets))
    hidden = verdicts.filter("is_sensitive")
    # The judge errs on some jargon, so a stray word is left out and costs no more than that.
    if name in hidden["tag"] or 2 * len(hidden) >= max(1, len(verdicts) - 1):
        raise first.error(
            f"[{name}] would reveal a sensitive attribute: {hidden['why'][0]}. If that is wrong, "
            "put those words under [allow] in sensitive.txt."
        )
    phrases, tweets = ([x for x in given if x not in hidden["tag"]] for given in (phrases, tweets))
    return OwnCategory(name, parent or None, phrases, tweets)


def read_own_categories(folder: Path, screen: Screen) -> list[OwnCategory]:
    sections: dict[str, list[Line]] = {}
    for line in read_lines(path := folder / "categories.txt", headings=True):
        sections.setdefault(line.section, []).append(line)
    own = [category_of(lines, screen) for lines in sections.values()]
    if len({category.name for category in own}) < len(own) or len(own) > MOST_CATEGORIES:
        raise UserError(f"{path}: name each category once, and {MOST_CATEGORIES} at most.")
    return own


def all_categories(own: list[OwnCategory]) -> pl.DataFrame:
    """category, parent and iab_id, with each one's number as `sub`: the shipped, then the own."""
    shipped = load_categories()
    added = pl.DataFrame([(x.name, x.parent, None) for x in own], shipped.schema, orient="row")
    return pl.concat([shipped, added]).with_row_index("sub")
