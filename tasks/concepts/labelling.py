"""The categories of texts that belong to no timeline."""

import polars as pl

from ..screening.screen import Screen
from ..text.clean import clean
from ..text.slang import Slang
from .classifier import classify
from .knowledge import load_knowledge
from .matching import Texts
from .own_categories import OwnCategory, all_categories
from .summing import IS_ABOUT, tweet_categories


def top_categories(
    raw: pl.Series, slang: Slang, own: list[OwnCategory], screen: Screen
) -> list[list[str]]:
    """For each text, likeliest first. The workspace's own count wherever they are in the tree."""
    texts = Texts.of(clean(pl.DataFrame({"text": raw, "kind": "original"}), slang))
    chances = classify(texts, load_knowledge(*screen.merged.items()).find(texts))
    about = tweet_categories(chances, texts, pl.int_range(len(raw), eager=True), own, screen)
    is_own = pl.col("category").is_in([category.name for category in own])
    wanted = all_categories(own).filter(pl.col("parent").is_null() | is_own)
    named = (
        about.filter(IS_ABOUT)
        .join(wanted, on="sub")
        .sort("points", "sub", descending=[True, False])
    )
    found = dict(named.group_by("tweet").agg("category").iter_rows())
    return [found.get(number, []) for number in range(len(raw))]
