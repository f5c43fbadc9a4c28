"""The plot of a worker study."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from ..ner.plots import COLOURS, as_png
from .agreement import WorkerScore
from .removal import Removal


def plot_removals(removals: Sequence[Removal], ranked: Sequence[WorkerScore]) -> bytes:
    figure = Figure((10, 4), layout="constrained")
    effect, standing = figure.subplots(1, 2)
    bars = standing.bar(range(1, len(ranked) + 1), [x.agreement for x in ranked], color="#bbbbbb")
    for side, colour in COLOURS.items():
        rows = [row for row in removals if row.removed in ("nobody", side)]
        counts = [len(row.workers) for row in rows]
        effect.plot(counts, [row.f1 for row in rows], "o-", color=colour, label=f"{side} removed")
        for bar in (bars if side == "best" else bars[::-1])[: max(counts)]:
            bar.set_facecolor(colour)
    effect.set(title="F1 without some workers", xlabel="Workers removed", ylabel="Entity F1")
    effect.set_xticks(counts)
    effect.legend(frameon=False)
    standing.set(
        title="Their scores", xlabel="Workers, best first", ylabel="Agreement", ylim=(0, 1)
    )
    standing.locator_params(axis="x", integer=True)
    return as_png(figure)
