"""Matching a format's paths to the names that one file uses."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

import polars as pl

from ..options import ImportOptions
from .batch import NotTweets
from .formats import FLAGS, FORMATS, TABLE, Format
from .values import is_true

Paths = dict[str, list[str]]

OPTION = {"handle": "author", "text": "text", "id": "id", "time": "date"}
NOT_AUTHORS = re.compile(
    "lang|source|label|sentiment|polarity|emotion|type|class|categor|topic|tag|url|link|"
    "location|place|country|zone|reply|mention|quer|keyword|note|comment|media|device"
)


@lru_cache(4096)
def fold(name: str) -> str:
    """A name without its letter case, punctuation or list filter."""
    return re.sub(r"\[\w+=\w+\]|[\W_]", "", name).casefold()


def by_fold(names: Iterable[str]) -> dict[str, str]:
    """Where two names fold alike, the first."""
    return {fold(name): name for name in reversed(list(names))}


def recognise(names: Iterable[str]) -> Format:
    present = by_fold(names)
    for format in FORMATS:
        if any(all(fold(path) in present for path in mark.split()) for mark in format.marks):
            return format
    return TABLE


def find_paths(format: Format, names: Iterable[str], named: Mapping[str, str]) -> Paths:
    """The names that hold each field, best first. A field that the user `named` has only that."""
    present = by_fold(names)
    wanted = {field: paths.split() for field, paths in format.fields.items()}
    wanted |= {field: [name] for field, name in named.items()}
    taken = {fold(name): field for field, name in named.items()}
    found = {
        field: [
            present[key]
            for key in dict.fromkeys(map(fold, paths))
            if key in present and taken.get(key, field) == field
        ]
        for field, paths in wanted.items()
    }
    if "handle" in named and format is not TABLE:
        found.pop("account", None)  # It belongs to the author whom the user has just replaced.
    return {field: paths for field, paths in found.items() if paths}


def require_columns(paths: Paths, names: Sequence[str], options: ImportOptions) -> None:
    listed = ", ".join(name[:40] for name in names[:30] if name.strip())
    for field, name in options.columns().items():
        if field not in paths:
            raise NotTweets(
                f"there is no column '{name}' (--{OPTION[field]}-column). "
                f"The columns are: {listed}."
            )
    if "text" not in paths:
        raise NotTweets(
            f"no column has a usual name for a tweet's text. The columns are: {listed}. "
            "Name it with --text-column, and the author's with --author-column."
        )


def require_one_author(
    paths: Paths, sample: Mapping[str, Sequence[object]], options: ImportOptions
) -> None:
    """Before a whole file is credited to its name, check that no unknown column names authors."""
    if "handle" in paths or "account" in paths or options.author:
        return
    used = {name for names in paths.values() for name in names}
    for name, values in sample.items():
        if name not in used and not NOT_AUTHORS.search(fold(name)) and _look_like_names(values):
            raise NotTweets(
                f"no column has a usual name for the author, but '{name}' may hold authors. "
                f"If it does, add --author-column '{name}'. If the file is one account's, "
                "add --author HANDLE."
            )


def _look_like_names(values: Sequence[object]) -> bool:
    texts = {value.strip() for value in values if isinstance(value, str) and value.strip()}
    names = [
        text
        for text in texts
        if re.fullmatch(r"@?\w*[^\W\d][^:/\[{]{0,50}", text)
        and text.lower() not in ("true", "false", "yes", "no")
    ]
    return 2 * len(names) > len(texts)


def field_columns(paths: Paths, column: Callable[[str], pl.Expr]) -> list[pl.Expr]:
    """One expression for each field, given one for each path."""
    return [
        pl.any_horizontal(is_true(column(name)) for name in names).alias(field)
        if field in FLAGS
        else pl.coalesce(map(column, names)).alias(field)
        for field, names in paths.items()
    ]
