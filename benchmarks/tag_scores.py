"""Score the blind study: python -m benchmarks.tag_scores WORK READER SHEET

`fieldmarks judge score` gives precision. This gives the rest, from these files:

    READER/tags.csv        handle, rank, tag and is_main
    READER/categories.csv  handle and category
    SHEET                  the study's, with `right`, `garbled` (y or n) and `covers`: the ranks of
                           the reader's main interests that the tag names, with spaces between
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

import fieldmarks
from fieldmarks.tasks.judging.precision import score_users
from fieldmarks.tasks.judging.study import read_key

BANDS = [0.5, 0.7, 0.9]
IS_EVERYDAY = pl.col("handle").str.starts_with("pan1")
TOP_CATEGORIES = "SELECT handle, category FROM user_categories JOIN categories USING (category)"


def category_f1(said: pl.DataFrame, real: pl.DataFrame) -> str:
    return f"{200 * len(said.join(real, on=real.columns)) / (len(said) + len(real)):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("work", "reader", "sheet"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    users, items = read_key(args.work / "study")
    sheet = pl.read_csv(args.sheet, infer_schema=False).with_columns(
        pl.col("right", "garbled") == "y"
    )
    ranks = [(number, *rank) for number, item in enumerate(items) for rank in item["ranks"]]
    ranked = pl.DataFrame(ranks, ["row", "method", "rank"], orient="row")
    ranked = ranked.hstack(sheet[ranked["row"]])
    mains = pl.read_csv(args.reader / "tags.csv").filter("is_main")
    covers = ranked.select("method", "handle", pl.col("covers").str.split(" ")).explode("covers")
    covered = (
        covers.drop_nulls().unique().group_by("method").agg(covered=100 * pl.len() / len(mains))
    )
    garbled = ranked.group_by("method").agg(garbled=100 * pl.mean("garbled"))
    print(f"{len(mains)} main interests", garbled.join(covered, on="method").sort("covered"))
    scores = score_users(users, items, sheet["right"].to_numpy()[None].astype(float))
    is_everyday = pl.DataFrame(scores.users).select(IS_EVERYDAY).to_series().to_numpy()
    for method, precision in scores.precision.items():
        sides = (
            f"{100 * np.nanmean(precision[side, -1]):.1f}" for side in (is_everyday, ~is_everyday)
        )
        print(f"{method} at 10, everyday and public:", *sides)
    with fieldmarks.open(args.work / "held-out") as db:
        ours = db.sql("SELECT handle, method, rank, confidence FROM user_tags").pl()
        said = db.sql(f"{TOP_CATEGORIES} WHERE parent IS NULL").pl()
    rated = ranked.join(ours.cast({"rank": pl.Int64}), on=["handle", "method", "rank"]).drop_nulls(
        "confidence"
    )
    band = pl.sum_horizontal(pl.col("confidence") >= edge for edge in BANDS)
    print(rated.group_by(band=band).agg(pl.len(), pl.mean("confidence", "right")).sort("band"))
    said, real = (
        said.join(ranked, on="handle", how="semi"),
        pl.read_csv(args.reader / "categories.csv"),
    )
    everyday = category_f1(said.filter(IS_EVERYDAY), real.filter(IS_EVERYDAY))
    print(f"Top categories: F1 {category_f1(said, real)}; everyday users {everyday}")


if __name__ == "__main__":
    main()
