"""The overview's charts, as SVG whose colours and type come from the page."""

import io
import re
import warnings
from collections.abc import Callable
from urllib.parse import quote

import matplotlib
import polars as pl
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Stand-ins, each swapped for the page's CSS variable, so that the charts follow its dark mode.
COLOURS = {"ink": "#000001", "soft": "#000002", "line": "#000003", "green": "#000004"}
COLOURS |= {"rust": "#000005", "card": "#000006"}
INK, SOFT, LINE, GREEN, RUST, CARD = COLOURS.values()
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "fieldmarks",
    "text.parse_math": False,
    "font.size": 10,
    "text.color": SOFT,
    "axes.edgecolor": LINE,
    "axes.axisbelow": True,
    "grid.color": LINE,
    "xtick.labelcolor": SOFT,
    "ytick.labelcolor": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 6,
    "ytick.major.pad": 6,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left", "bottom")},
}
# Inches. Narrow enough to be read on a phone.
WIDTH, ROW, LABELS = 4.6, 0.25, 0.43
LONGEST_LABEL = 25
UNITS = {"1d": ("day", 1), "1w": ("week", 7), "1mo": ("month", 30), "1y": ("year", 365)}
MOST_BARS = 170


def svg(draw: Callable[[Axes], None], height: float, left: float, bottom: float) -> str:
    """`left` is a share of the width; `height` and `bottom` are in inches."""
    text = io.StringIO()
    # The browser has fonts for the glyphs that matplotlib warns of.
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)  # type: ignore[arg-type]
        figure = Figure((WIDTH, height))
        draw(
            figure.add_axes((left, bottom / height, 0.97 - left, (height - bottom - 0.1) / height))
        )
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=blank)
    markup = "<svg" + text.getvalue().partition("<svg")[2].replace(' target="_blank"', "")
    names = {colour: name for name, colour in COLOURS.items()}
    return re.sub(
        r'(<\w[^<>]*? style=")([^"]*)',
        lambda tag: tag[1] + re.sub("#00000[1-6]", lambda c: f"var(--{names[c[0]]})", tag[2]),
        markup,
    )


def label_rows(axes: Axes, tags: pl.Series) -> None:
    """Name the rows from the top down, each with a link to the users who have that tag."""
    short = [tag if len(tag) <= LONGEST_LABEL else tag[: LONGEST_LABEL - 1] + "…" for tag in tags]
    axes.set_yticks(range(len(tags)), short)
    axes.set_ylim(len(tags) - 0.5, -0.5)
    for label, tag in zip(axes.get_yticklabels(), tags, strict=True):
        label.set_url(f"#tag={quote(tag, safe='')}")


def interests_chart(interests: pl.DataFrame, measure: str) -> str:
    def draw(axes: Axes) -> None:
        bars = axes.barh(range(len(interests)), interests[measure].to_list(), 0.62, color=GREEN)
        axes.bar_label(bars, fmt="{:,.0f}", padding=4, fontsize=9)
        axes.set(xticks=[], xlim=(0, 1.17 * interests[measure][0]))
        label_rows(axes, interests["tag"])

    return svg(draw, 0.1 + ROW * len(interests), LABELS, 0)


def trends_chart(trends: pl.DataFrame) -> str:
    def draw(axes: Axes) -> None:
        rows, before, after = range(len(trends)), *trends["share_before", "share_after"]
        colours = [GREEN if trend == "rising" else RUST for trend in trends["trend"]]
        axes.hlines(rows, before.to_list(), after.to_list(), colours, linewidth=2)
        axes.scatter(before.to_list(), rows, 28, CARD, edgecolors=colours, zorder=3)
        axes.scatter(after.to_list(), rows, 48, colours, zorder=4)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        axes.grid(axis="x")
        label_rows(axes, trends["tag"])

    return svg(draw, 0.35 + ROW * len(trends), LABELS, 0.25)


def activity_unit(activity: pl.DataFrame) -> str:
    """The shortest period that keeps the bars wide enough to see."""
    days = (activity["day"][-1] - activity["day"][0]).days
    return next((unit for unit, (_, size) in UNITS.items() if days / size < MOST_BARS), "1y")


def activity_chart(activity: pl.DataFrame) -> str:
    def draw(axes: Axes) -> None:
        unit = activity_unit(activity)
        bars = activity.group_by_dynamic("day", every=unit).agg(pl.col("tweets").sum())
        width = 0.82 * UNITS[unit][1]
        axes.bar(bars["day"].to_numpy(), bars["tweets"].to_list(), width, align="edge", color=GREEN)
        locator = dates.AutoDateLocator(minticks=3, maxticks=7)
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, show_offset=False))
        axes.yaxis.set_major_locator(ticker.MaxNLocator(4, integer=True))
        axes.yaxis.set_major_formatter(ticker.EngFormatter(sep=""))
        axes.tick_params(axis="y", labelcolor=SOFT)
        axes.grid(axis="y")

    return svg(draw, 2.1, 0.11, 0.28)
