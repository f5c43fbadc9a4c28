"""The tags' screen, for what else is shown: topics, entities and quoted tweets."""

import re
from pathlib import Path

import polars as pl

from ..ranking.screen import Screen, sensitive_lists


def showable(names: pl.Series, screen: Screen) -> pl.Series:
    """The distinct names that are neither blocked nor sensitive."""
    return screen.verdicts(names).filter(~pl.col("is_blocked"), ~pl.col("is_sensitive"))["tag"]


def sensitive_pattern(folder: Path, screen: Screen) -> str | None:
    """A regular expression for texts that name a withheld attribute, if any is withheld."""
    if not screen.withhold:
        return None
    lists = sensitive_lists(folder)
    entries = {entry.lower() for entry in lists["withhold"] + lists["withhold alone"]}
    entries -= {entry.lower() for entry in lists["allow"]}
    names = sorted("[ _-]?".join(re.findall(r"[^\W_]+", entry)) for entry in entries)
    # A short name must be a whole word. A long one counts inside a hashtag too.
    return "(?i)" + "|".join(
        name if len(name) > 5 else rf"\b{name}s?\b" for name in filter(None, names)
    )
