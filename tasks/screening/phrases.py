"""Finding a list's entries among words, however they are spaced or inflected."""

import numpy as np
import polars as pl

from .keys import tag_key, with_forms
from .words import Words, unadorned


def forms_of(entries: pl.DataFrame) -> pl.DataFrame:
    """Each row once for each `form` of its `entry`."""
    keyed = entries.with_columns(key=tag_key(unadorned(pl.col("entry"))))
    return with_forms(keyed.filter(pl.col("key") != "")).drop("key")


def index(forms: pl.DataFrame) -> pl.DataFrame:
    """The rows, and a row of nulls for each other `form` that one of theirs begins with."""
    form = pl.col("form")
    lengths = forms.select(form, length=pl.int_ranges(1, form.str.len_chars())).explode("length")
    beginnings = lengths.select(form.str.head(pl.col("length"))).unique()
    return pl.concat([forms, beginnings.join(forms, on="form", how="anti")], how="diagonal")


def find_entries(words: Words, indexed: pl.DataFrame) -> pl.DataFrame:
    """The row of each entry that a run of words spells, with the run's `start` and `end`.

    Runs grow a word at a time, for as long as they begin some entry.
    """
    begins = words.lower.is_in(indexed["form"].implode()).to_numpy()
    start = np.flatnonzero(begins[words.ids])
    runs = pl.DataFrame(
        {"start": start, "end": start + 1, "form": words.lower.gather(words.ids[start])}
    )
    found = [runs.join(indexed, on="form")]
    while len(runs := found[-1].unique("start")):
        following = words.lower.gather(words.ids[runs["end"].to_numpy()])
        longer = runs.select("start", pl.col("end") + 1, pl.col("form") + following)
        found.append(longer.join(indexed, on="form"))
    # Sorted, so that a verdict always gives the same reason.
    return pl.concat(found).drop_nulls("entry").sort("end", "start", "entry").drop("form")
