"""When the loop has had enough labels, and how it says so."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..spans.spans import Span

Outcome = Literal["queued", "flat", "budget", "exhausted"]
Found = Sequence[Sequence[Span]]

FEWEST_HELD_OUT = 50  # entities; with fewer, a difference between two models is mostly noise
RESAMPLES = 200
EXPLANATIONS: dict[Outcome, str] = {
    "queued": "Queued {queued:,} more tweets, {how}.",
    "flat": (
        "Stopped queueing: the learning curve has flattened. In two rounds running, doubling the "
        "labels added under one point of F1. To go on, set stop_when_flat = false in "
        "annotation.toml."
    ),
    "budget": (
        "Stopped queueing: the label budget is spent. To go on, raise label_budget in "
        "annotation.toml."
    ),
    "exhausted": (
        "Stopped queueing: every stored tweet has been queued, or is nearly the same as one that "
        "has. To go on, add some with `fieldmarks import FILE`."
    ),
}


class Round(NamedTuple):
    """A row of `labelling_rounds`."""

    items: int
    model: str | None = None
    f1: float | None = None
    gain: float | None = None
    error: float | None = None
    queued: int = 0
    outcome: Outcome = "queued"

    def explain(self) -> str:
        how = f"chosen by model {self.model}" if self.model else "drawn at random"
        return EXPLANATIONS[self.outcome].format(queued=self.queued, how=how)


def has_flattened(rounds: Sequence[Round]) -> bool:
    """Whether the last two models both gained little. One alone may have been unlucky."""
    from ..ner.learning_curve import Outlook  # It brings in torch.

    last = list({x.model: x for x in rounds if x.model}.values())[-2:]
    return len(last) == 2 and all(
        x.gain is not None and Outlook(x.gain, x.error or 0).is_flat for x in last
    )


def lead(truth: Found, ours: Found, theirs: Found) -> tuple[float, float]:
    """Our F1 less theirs, and its standard error by a paired bootstrap over the sentences."""
    size = len(truth)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    weights = np.vstack([np.ones(size), draws])

    def f1(found: Found) -> np.ndarray:
        counts = [(len({*x} & {*y}), len(x) + len(y)) for x, y in zip(truth, found, strict=True)]
        matched, marked = (weights @ np.array(counts)).T
        return 200 * matched / np.maximum(marked, 1)

    leads = f1(ours) - f1(theirs)
    return float(leads[0]), float(leads[1:].std())
