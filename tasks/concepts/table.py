"""The shipped concepts and categories (docs/concepts.md)."""

from functools import cache
from pathlib import Path

import polars as pl

DATA = Path(__file__).parent / "data"
TYPES = """team league event athlete artist person show film book game brand product organisation
    place cause trade pastime topic genre""".split()
AMBIGUOUS, CUE = "?", "~"
HEADING, LINE = pl.col("heading"), pl.col("line")


def read_entries(*paths: Path) -> pl.DataFrame:
    """Each `line` but comments, with the `heading` that it is under, or that it is, in parts."""
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    heading = LINE.str.extract(r"^\[(.*)\]$")
    return (
        pl.DataFrame({"line": lines})
        .select(LINE.str.strip_chars())
        .filter(LINE != "", ~LINE.str.starts_with(";"))
        .with_columns(
            heading=heading.forward_fill().str.split(" | "), is_heading=heading.is_not_null()
        )
    )


@cache
def load_categories() -> pl.DataFrame:
    """category, parent and iab_id, in the order of the classifier's outputs."""
    parts = pl.when("is_heading").then(HEADING).otherwise(LINE.str.split(" | "))
    return read_entries(DATA / "categories.txt").select(
        category=parts.list.first(),
        parent=pl.when(~pl.col("is_heading")).then(HEADING.list.first()),
        iab_id=parts.list.get(1, null_on_oob=True),
    )


def slug(name: pl.Expr) -> pl.Expr:
    return (
        name.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}\p{M}+#]+", "-").str.strip_chars("-")
    )


@cache
def load_concepts() -> pl.DataFrame:
    """concept (its row), concept_id, name, type, category, broader (a name) and aliases.

    The first alias is the name, with its mark if it has one.
    """
    written = LINE.str.replace(" = .*", "")
    name = written.str.strip_prefix(AMBIGUOUS)
    others = LINE.str.extract(" = (.*)").str.split(", ").fill_null([])
    return (
        read_entries(*sorted(DATA.glob("table/*.txt")))
        .filter(~pl.col("is_heading"))
        .select(
            concept_id=HEADING.list.get(1) + ":" + slug(name),
            name=name,
            type=HEADING.list.get(1),
            category=HEADING.list.first().replace("none", None),
            broader=HEADING.list.get(2, null_on_oob=True),
            aliases=pl.concat_list(written, others),
        )
        .with_row_index("concept")
    )
