"""The studies' plots, as PNG."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib.figure import Figure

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
