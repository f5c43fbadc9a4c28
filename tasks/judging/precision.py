"""Precision at k with intervals, and agreement between judges."""

from dataclasses import dataclass

import numpy as np

from ..core.errors import UserError
from ..tagging.terms import ENOUGH_TWEETS
from .study import Row

DEPTHS = (1, 3, 5, 10)
RESAMPLES = 4000


@dataclass(frozen=True)
class Scores:
    """`precision[method]` has a row per fully judged user and a column per depth."""

    users: list[Row]
    precision: dict[str, np.ndarray]


def score_users(users: list[Row], items: list[Row], verdicts: np.ndarray) -> Scores:
    """`verdicts` has a row per judge. An item counts as the share of its judges who said yes.

    A missing tag is wrong for a user with enough tweets, and left out of the count otherwise.
    """
    judged = ~np.isnan(verdicts).all(0)
    unfinished = {item["user_id"] for item, done in zip(items, judged, strict=True) if not done}
    users = [user for user in users if user["user_id"] not in unfinished]
    if not users:
        raise UserError("No user has a verdict on every tag yet.")
    rows = {user["user_id"]: row for row, user in enumerate(users)}
    methods = sorted({method for item in items for method, _ in item["ranks"]})
    right = {method: np.full((len(users), max(DEPTHS)), np.nan) for method in methods}
    for item, votes in zip(items, verdicts.T, strict=True):
        for method, rank in item["ranks"] if item["user_id"] in rows else []:
            right[method][rows[item["user_id"]], rank - 1] = np.nanmean(votes)
    is_owed = np.array([[user["usable_tweets"] >= ENOUGH_TWEETS] for user in users])
    columns = np.array(DEPTHS) - 1

    def precision(marks: np.ndarray) -> np.ndarray:
        counted = (~np.isnan(marks) | is_owed).cumsum(1)
        return (np.nancumsum(marks, 1) / np.where(counted, counted, np.nan))[:, columns]

    return Scores(users, {method: precision(marks) for method, marks in right.items()})


def interval(values: np.ndarray) -> tuple[float, float, float]:
    """The mean over users, and its 95% bootstrap interval."""
    values = values[~np.isnan(values)]
    if not len(values):
        return np.nan, np.nan, np.nan
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(1)
    low, high = np.quantile(means, [0.025, 0.975])
    return float(values.mean()), float(low), float(high)


def kappa(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Cohen's kappa on the items that both judged; NaN where chance alone gives full agreement."""
    both = ~np.isnan(ours + theirs)
    if not both.any():
        return np.nan
    a, b = ours[both].mean(), theirs[both].mean()
    chance = a * b + (1 - a) * (1 - b)
    return float(((ours == theirs)[both].mean() - chance) / (1 - chance)) if chance < 1 else np.nan
