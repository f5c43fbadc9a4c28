"""Paths into JSON records: finding them in a sample, and reading them in bulk."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

Keys = tuple[str, ...]

FILTER = re.compile(r"(\w+)\[(\w+)=(\w+)\]")
DEEPEST_PATH = 10


def leaves(value: Any, above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Each plain value of a record, with its keys. A list is a plain value."""
    if isinstance(value, dict) and len(above) < DEEPEST_PATH:
        for key, inner in value.items():
            yield from leaves(inner, (*above, key))
    elif above:
        yield above, value


def value_at(record: Any, path: str) -> Any:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def struct_of(paths: Iterable[Keys]) -> pl.Struct:
    """The type that has these paths and no more. Leaves are text, which keeps ids exact."""
    below: dict[str, list[Keys]] = {}
    lists = set()
    for key, *rest in paths:
        if filtered := FILTER.fullmatch(key):
            key = filtered[1]
            lists.add(key)
            below.setdefault(key, []).append((filtered[2],))
        below.setdefault(key, []).extend([tuple(rest)] if rest else [])
    types = {key: struct_of(rest) if rest else pl.String() for key, rest in below.items()}
    return pl.Struct({key: pl.List(kind) if key in lists else kind for key, kind in types.items()})


def read_path(keys: Keys, start: pl.Expr | None = None) -> pl.Expr:
    """The value at `keys`, from `start` or else from a frame's columns."""
    filtered = FILTER.fullmatch(keys[0])
    key = filtered[1] if filtered else keys[0]
    value = pl.col(key) if start is None else start.struct.field(key)
    if filtered:
        wanted = pl.element().struct.field(filtered[2]) == filtered[3]
        value = value.list.filter(wanted).list.first()
    return read_path(keys[1:], value) if keys[1:] else value
