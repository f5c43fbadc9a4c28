"""Fit how much evidence each top category needs: python -m training.fit_category_bars DATA WORK

It learns from the categories that readers gave the tuning accounts, in labels/timelines.tsv.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

from fieldmarks.tasks.concepts.knowledge import numbered_categories
from fieldmarks.tasks.concepts.summing import FEWEST, strengths
from fieldmarks.tasks.concepts.table import DATA
from fieldmarks.tasks.screening.screen import Screen

from .timelines import tuning_tokens
from .train_ranker import labelled_users

# F1 is highest when a category is given from a chance of about half that F1.
LEAST_CHANCE, PENALTY = 0.4, 1.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    tokens = tuning_tokens(args.data, args.work)
    (meaning, replies), users = tokens.meanings(Screen()), labelled_users(tokens)
    tops = numbered_categories().filter(pl.col("sub") == pl.col("top")).with_row_index()
    found = strengths(meaning.chances.drop("user"), meaning.users, replies)
    rows = found.filter(pl.col("tweets") >= FEWEST).join(tops, on="sub").join(users, on="user")
    given = pl.col("categories").str.split("; ")
    is_real = rows.select(given.list.contains(pl.col("category")).fill_null(False)).to_numpy()[:, 0]
    strength, index = rows["strength"].to_numpy(), rows["index"].to_numpy()

    def loss(weights: np.ndarray) -> float:
        logits = weights[0] * np.log(strength) + weights[1] + weights[2:][index]
        return (np.logaddexp(0, logits) - is_real * logits).sum() + PENALTY * weights[2:] @ weights[
            2:
        ]

    slope, shared, *own = minimize(loss, np.zeros(2 + len(tops))).x
    bars = np.exp((np.log(LEAST_CHANCE / (1 - LEAST_CHANCE)) - shared - np.array(own)) / slope)
    tops.select("category", bar=bars.round(2)).write_csv(DATA / "category_bars.csv")
    said, real = strength >= bars[index], users.select(given.list.len().sum()).item()
    print(f"F1 on those accounts: {200 * (said & is_real).sum() / (said.sum() + real):.1f}")


if __name__ == "__main__":
    main()
