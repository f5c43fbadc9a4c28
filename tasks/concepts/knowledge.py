"""The table of concepts, ready to be searched."""

from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from ..screening.keys import singular, tag_key
from .aliases import all_aliases, mark_forms, word_forms
from .matching import Index, Texts, in_marks, in_words, index_of
from .merging import with_merges
from .table import load_categories


def numbered_categories() -> pl.DataFrame:
    """category, its number as `sub`, and that of its parent or itself as `top`."""
    sub = pl.int_range(pl.len(), dtype=pl.UInt32)
    top = pl.when(pl.col("parent").is_null()).then(sub).forward_fill()
    return load_categories().select("category", sub=sub, top=top)


@dataclass(frozen=True)
class Knowledge:
    """`concepts` gains the numbers of each one's categories, and of its broader concept as `above`.

    A concept that `is_category` has the name of the category that it is in. `reserved` has the
    key of each alias, and whether one with that key `is_common_alias`, in lower case.
    """

    concepts: pl.DataFrame
    index: Index
    marks: pl.DataFrame
    reserved: pl.DataFrame

    def find(self, texts: Texts) -> pl.DataFrame:
        """A row for each alias, in the words or the marks, and each concept that it may name."""
        found = [in_words(texts, self.index), in_marks(texts.marks, self.marks)]
        rows = pl.concat(found, how="diagonal")
        return rows.hstack(self.concepts.select("sub", "top", "above", "is_place")[rows["concept"]])


@lru_cache(maxsize=2)
def load_knowledge(*merges: tuple[str, str]) -> Knowledge:
    concepts = with_merges(dict(merges))
    aliases, numbers = all_aliases(concepts), concepts.select(broader="name", above="concept")
    placed = (
        concepts.drop("aliases")
        .join(numbered_categories(), on="category", how="left", maintain_order="left")
        .join(numbers, on="broader", how="left", maintain_order="left")
        .with_columns(
            key=tag_key(pl.col("name")),
            is_category=pl.col("name").eq_missing(pl.col("category")),
            is_place=pl.col("type") == "place",
        )
    )
    forms = word_forms(aliases)
    keys = forms.filter(~pl.col("is_cue"), ~pl.col("form").str.contains(" ", literal=True))
    reserved = keys.group_by(key=singular(pl.col("form"))).agg(
        is_common_alias=~pl.col("is_proper").all()
    )
    return Knowledge(placed, index_of(forms), mark_forms(aliases), reserved)
