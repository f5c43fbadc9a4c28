"""Each user's candidate stems: their counts, spellings, TextRank scores and reliability."""

import polars as pl

from .textrank import textrank
from .tokens import Tokens


def usual_spellings(uses: pl.DataFrame, spellings: pl.Series) -> pl.Series:
    """For each `node` in order, its commonest `form` (an index into `spellings`).

    The commonest word wins, then its commonest letter case. Ties go to the shorter word and to
    lower case.
    """
    forms = spellings.to_frame("text").with_columns(lower=pl.col("text").str.to_lowercase())
    order = forms.select(
        lower=pl.col("lower").rank("dense"),
        place=pl.arg_sort_by(
            pl.col("text").str.len_chars(), "lower", "text", descending=[False, False, True]
        ).arg_sort(),
    )
    counted = uses.group_by("node", "form").len()
    counted = counted.hstack(order[counted["form"]])
    best = counted.with_columns(total=pl.col("len").sum().over("node", "lower")).sort(
        "node", "total", "len", "place", descending=[False, True, True, False]
    )
    return spellings.gather(best.filter(pl.col("node").diff().ne_missing(0))["form"])


def score_stems(tokens: Tokens) -> pl.DataFrame:
    """One row per user and stem: user, stem (its number), tag, count and score (TextRank)."""
    pair = pl.col("user").cast(pl.UInt64) * len(tokens.stems) + pl.col("stem")
    # The paper leaves out every reply, even one to oneself.
    in_thread = (tokens.tweets["kind"] == "reply").gather(tokens.table["tweet"])
    uses = (
        tokens.table.filter(pl.col("stem") > 0, ~in_thread)
        .select("user", "stem", "tweet", "word", pair=pair)
        .sort("pair", maintain_order=True)
        .with_columns(node=pl.col("pair").rle_id())
    )
    is_first = pl.col("node").diff().ne_missing(0)
    once = uses.filter(is_first | (pl.col("tweet").diff() != 0))
    bare = tokens.words.str.strip_prefix("#")
    spellings = bare.unique().sort()
    forms = uses.select("node", form=spellings.search_sorted(bare).gather(uses["word"]))
    return uses.filter(is_first).select(
        "user",
        "stem",
        tag=usual_spellings(forms, spellings),
        count=uses["node"].rle().struct.field("len"),
        score=pl.Series(textrank(once["tweet"].to_numpy(), once["node"].to_numpy())),
    )


def reliability(stems: pl.DataFrame) -> pl.DataFrame:
    """Per user, the entropy of their stems in nats and the deviation of their top ten scores."""
    share = pl.col("count") / pl.col("count").sum()
    return stems.group_by("user_id").agg(
        entropy=(share * share.log()).sum().abs().round(9),
        rank_stddev=pl.col("score").top_k(10).sort().std(ddof=0).round(9),
    )
