"""Checked labels, ready to store, from a file or from the annotation page."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ..ner.spans import Span
from ..ner.tokens import Offsets
from .submissions import Status


class Item(NamedTuple):
    name: str | None
    text: str
    offsets: Offsets


class Verdict(NamedTuple):
    status: Status
    spans: list[Span]  # of characters


@dataclass
class Labels:
    """What one source holds."""

    source: str
    items: dict[str, Item] = field(default_factory=dict)
    answers: dict[tuple[str, str], Verdict] = field(default_factory=dict)  # by item and worker
    gold: dict[str, list[Span] | None] = field(default_factory=dict)  # None takes it back
    settled: set[str] = field(default_factory=set)  # the items of `gold` that test nobody
    problems: list[tuple[str, str]] = field(default_factory=list)  # where, and what
    counts: Counter[str] = field(default_factory=Counter)


def item_id(text: str, occurrence: int = 1) -> str:
    """The same in every file, so that batches and gold answers find their items."""
    return f"{hashlib.sha256(text.encode()).hexdigest()[:16]}-{occurrence}"
