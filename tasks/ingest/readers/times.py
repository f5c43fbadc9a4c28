"""Dates and times in any spelling, as UTC. A time without a zone is taken to be UTC."""

import re
import warnings
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

import polars as pl
from dateutil import parser

from ..options import DateOrder

TIME = pl.Datetime("us", "UTC")
SNOWFLAKE_EPOCH_MS = 1288834974657
FIRST_SNOWFLAKE = 30_000_000_000  # Ids before November 2010 were counted, and hold no time.

ZONES = {
    "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EDT": -4,
    "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip
ZONE_OFFSETS = {f" {name}": f" {hours:+03d}00" for name, hours in ZONES.items()}

# Tried in bulk. Whatever none of them reads goes to dateutil, one distinct value at a time.
SPELLINGS = [
    "%Y-%m-%dT%H:%M:%S%.fZ",
    "%Y-%m-%d %H:%M:%S",
    "%a %b %d %H:%M:%S %z %Y",
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %I:%M:%S %p",
    "%Y-%m-%d %I:%M %p",
    "%Y-%m-%d",
]
DAY_AND_MONTH = r"^(\d{1,2})([/.-])(\d{1,2})[/.-](\d{4}|\d{2})\b,?"


def time_of_id(ids: pl.Series) -> pl.Series:
    """The second that X wrote into each id."""
    numbers = ids.cast(pl.Int64, strict=False)
    numbers = numbers.set(numbers < FIRST_SNOWFLAKE, None)
    return ((numbers // (1 << 22) + SNOWFLAKE_EPOCH_MS) // 1000 * 1_000_000).cast(TIME)


def parse_times(values: pl.Series, order: Callable[[], DateOrder]) -> pl.Series:
    """Null where a value is no date. `order` is asked only if one looks like 01/02/2024."""
    if values.dtype.is_temporal():
        return values.cast(TIME)
    times = _in_bulk(values)
    left = (times.is_null() & values.is_not_null()).arg_true()
    if left.is_empty():
        return times
    rest = values.gather(left).str.strip_chars().str.replace_many(ZONE_OFFSETS)
    if rest.str.contains(DAY_AND_MONTH).any():
        rest = _year_first(rest, order())
    rest = rest.str.replace(r"^(\d{4})[/.](\d\d?)[/.](\d\d?)", "$1-$2-$3")
    found = _from_numbers(rest).fill_null(_in_bulk(rest))
    odd = rest.filter(found.is_null()).unique()
    if not odd.is_empty():
        read = pl.Series([_one_time(value) for value in odd], dtype=TIME)
        found = found.fill_null(rest.replace_strict(odd, read, default=None, return_dtype=TIME))
    return times.scatter(left, found)


def _in_bulk(values: pl.Series) -> pl.Series:
    """Read with the spellings that the first values show."""
    times = pl.repeat(None, len(values), dtype=TIME, eager=True)
    sample = values.drop_nulls().head(50)
    for spelling in SPELLINGS:
        if _strptime(sample, spelling).null_count() < len(sample):
            times = times.fill_null(_strptime(values, spelling))
            if times.null_count() == values.null_count():
                break
    # The parser would take the 01 of 01-02-24 for a year.
    return times.set(times < datetime(1900, 1, 1, tzinfo=UTC), None)


def _strptime(values: pl.Series, spelling: str) -> pl.Series:
    return values.str.to_datetime(spelling, time_unit="us", strict=False, cache=False).cast(TIME)


def _year_first(values: pl.Series, order: DateOrder) -> pl.Series:
    swapped = "$4-$3-$1" if order == "day-first" else "$4-$1-$3"
    return values.str.replace(DAY_AND_MONTH, swapped).str.replace(r"^(\d\d-\d\d?-\d)", "20$1")


def _from_numbers(values: pl.Series) -> pl.Series:
    """Spreadsheet day numbers, and Unix time in any unit. The size of each tells which."""
    number = pl.col("value").str.replace(",", ".").cast(pl.Float64, strict=False)
    seconds = pl.coalesce(
        pl.when(number.is_between(36_526, 73_050)).then(((number - 25_569) * 86_400).round()),
        *(pl.when((number / unit).is_between(9e8, 5e9)).then(number / unit) for unit in UNITS),
    )
    micros = (seconds * 1000).round().cast(pl.Int64) * 1000
    return values.to_frame("value").select(micros.cast(TIME)).to_series()


UNITS = (1, 1e3, 1e6, 1e9)


def _one_time(value: str) -> datetime | None:
    """dateutil fills gaps from a default, so a whole date reads alike under two defaults."""
    text = re.sub(r" [·@-] | at |\s*\(.*\)$", " ", value[:80])
    # JavaScript's GMT+0200 is ahead of UTC; dateutil would read it as behind.
    text = re.sub(r" \+0000(?=[+-]\d)", " ", text)
    try:
        with warnings.catch_warnings(action="error"):
            first, second = (
                parser.parse(text, default=datetime(2000, 1, 1) + timedelta(days))
                for days in (0, 400)
            )
        return (
            first.replace(tzinfo=first.tzinfo or UTC).astimezone(UTC) if first == second else None
        )
    except ValueError, OverflowError, Warning:
        return None


def date_order_shown(values: pl.Series, ids: pl.Series) -> DateOrder:
    """The order that some date proves: by a number over 12, or by matching its tweet's id."""
    parts = values.str.strip_chars().str.extract_groups(DAY_AND_MONTH).struct.unnest()
    first, second = parts["1"].cast(pl.Int8, strict=False), parts["3"].cast(pl.Int8, strict=False)
    by_day, by_month = (first > 12).sum(), (second > 12).sum()
    if not by_day and not by_month:
        posted = time_of_id(ids).dt
        by_day = ((first == posted.day()) & (second == posted.month()) & (first != second)).sum()
        by_month = ((second == posted.day()) & (first == posted.month()) & (first != second)).sum()
        if 2 * max(by_day, by_month) <= (first != second).sum():
            by_day = by_month = 0
    if by_day != by_month:
        return "day-first" if by_day > by_month else "month-first"
    # Nobody writes the month first with full stops.
    return "day-first" if (parts["2"] == ".").any() else "auto"


def is_ambiguous(values: pl.Series) -> pl.Series:
    parts = values.str.strip_chars().str.extract_groups(DAY_AND_MONTH).struct.unnest()
    return parts["1"].cast(pl.Int8, strict=False) != parts["3"].cast(pl.Int8, strict=False)
