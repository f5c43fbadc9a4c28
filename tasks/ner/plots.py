"""The studies' plots, as PNG."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib.figure import Figure

from ..crowd.agreement import WorkerScore
from ..crowd.removal import Removal
from .learning_curve import Point

COLOURS = {"best": "#0072b2", "worst": "#d55e00"}


def as_png(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    image = BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return image.getvalue()


def plot_curve(points: Sequence[Point]) -> bytes:
    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    sizes, _, scores, deviations = zip(*points, strict=True)
    axes.errorbar(sizes, scores, deviations, marker="o", capsize=3, color=COLOURS["best"])
    axes.set_xscale("log", base=2)
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.set(title="Learning curve", xlabel="Sentences trained on (each step doubles them)")
    axes.set_ylabel("Entity F1 (bars: deviation between repeats)")
    return as_png(figure)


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
