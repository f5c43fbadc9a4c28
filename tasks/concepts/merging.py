"""The table of concepts as a workspace's merge.txt changes it."""

import polars as pl

from ..screening.keys import tag_key, tag_keys
from .table import AMBIGUOUS, CUE, load_concepts, slug


def with_merges(merged: dict[str, str]) -> pl.DataFrame:
    """Each merged tag is one concept, which takes over its names and any concept that they name."""
    concepts = load_concepts().drop("concept")
    for tag in dict.fromkeys(merged.values()):
        names = [name for name, target in merged.items() if target == tag]
        keys, alias = tag_keys(names), pl.element().str.strip_chars_start(AMBIGUOUS + CUE)
        is_named = tag_key(pl.col("name")).is_in(keys)
        taken = concepts.filter(is_named)
        others = pl.col("aliases").list.filter(~tag_key(alias).is_in(keys))
        first = next(taken.iter_rows(named=True), {"type": "topic"})
        aliases = [tag.lower(), *names, *taken.select(others.explode()).to_series().drop_nulls()]
        own = pl.DataFrame([first | {"name": tag, "aliases": aliases}], concepts.schema)
        concepts = pl.concat(
            [
                concepts.filter(~is_named).with_columns(others),
                own.with_columns(concept_id=pl.col("type") + ":" + slug(pl.col("name"))),
            ]
        ).with_columns(pl.col("broader").replace(dict.fromkeys(taken["name"], tag)))
    return concepts.with_row_index("concept")
