"""Checked labels, ready to store, from a file or from the annotation page."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..core.counts import Count
from ..spans.spans import Span
from ..spans.tokens import Offsets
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
    counts: Counter[Count] = field(default_factory=Counter)
    file: dict[str, str] = field(default_factory=dict)  # its path and digest, unless it is the page

    def without(self, texts: set[str]) -> Labels:
        gone = {key for key, item in self.items.items() if item.text in texts}
        items = {key: item for key, item in self.items.items() if key not in gone}
        answers = {key: verdict for key, verdict in self.answers.items() if key[0] not in gone}
        gold = {key: spans for key, spans in self.gold.items() if key not in gone}
        return replace(self, items=items, answers=answers, gold=gold)


def item_id(text: str, occurrence: int = 1) -> str:
    """The same in every file, so that batches and gold answers find their items."""
    return f"{hashlib.sha256(text.encode()).hexdigest()[:16]}-{occurrence}"
