"""Storing the concepts and categories beside the results that refer to them."""

import polars as pl

from ..db.connection import Connection, execute
from ..screening.keys import tag_key
from ..screening.screen import Screen
from .aliases import all_aliases
from .merging import with_merges
from .own_categories import OwnCategory, all_categories


def store_tables(db: Connection, screen: Screen, own: list[OwnCategory]) -> None:
    concepts = with_merges(screen.merged).drop("aliases")
    execute(db, "concepts/store_tables", all_concepts=concepts, all_categories=all_categories(own))


def store_aliases(db: Connection, screen: Screen) -> None:
    """A concept's own name outranks another's alias."""
    named = all_aliases(with_merges(screen.merged)).filter(~pl.col("is_cue"))
    keyed = named.with_columns(key=tag_key(pl.col("alias"))).filter(pl.col("key") != "")
    best = keyed.filter(pl.col("is_name") == pl.col("is_name").any().over("key"))
    execute(db, "concepts/store_aliases", keyed=best.select("key", "concept").unique())
