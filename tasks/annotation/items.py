"""The texts in the store, and spans on them."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Row
from typing import Literal, NamedTuple, get_args

from ..core.errors import UserError
from ..crowd.labels import item_id
from ..spans.spans import Span
from ..spans.tokens import Offsets, locate, tokenise
from .renaming import carry_over
from .rules import Rules
from .store import Store

Kind = Literal["gold", "settled"]  # of known answer. Only gold tests workers.
State = Literal["open", "agreed", "disputed", "retired", Kind]

LONGEST_TEXT = 1000


class Tweet(NamedTuple):
    tweet_id: str | None
    text: str


class Known(NamedTuple):
    kind: Kind
    spans: str  # encoded


def encode(spans: Iterable[Span]) -> str:
    return json.dumps(sorted(spans), separators=(",", ":"))


def decode(spans: str) -> list[Span]:
    return [Span(*span) for span in json.loads(spans)]


def offsets_of(item: Row) -> Offsets:
    return [(start, end) for start, end in json.loads(item["offsets"])]


def tokens_of(item: Row) -> list[str]:
    return [item["text"][start:end] for start, end in offsets_of(item)]


def words_of(item: Row) -> list[tuple[str, str]]:
    """Each token after the gap before it. A page that gets these has no characters to count."""
    text, offsets = item["text"], offsets_of(item)
    ends = [0, *(end for _, end in offsets)]
    return [
        (text[last:start], text[start:end])
        for last, (start, end) in zip(ends, offsets, strict=False)
    ]


def checked(spans: Sequence[Span], item: Row, rules: Rules) -> str:
    """The spans encoded, if they lie on the item's tokens, apart, and have known labels."""
    reach, length = 0, len(offsets_of(item))
    # A page may have been open since before a label was renamed.
    spans = [span._replace(label=rules.renames.get(span.label, span.label)) for span in spans]
    for start, end, label in sorted(spans):
        if not reach <= start < end <= length:
            raise UserError("A span overlaps another, or is outside its tweet.")
        if label not in rules.label_names:
            raise UserError("A span has an unknown label. Reload the page.")
        reach = end
    return encode(spans)


def add_item(
    store: Store, key: str, tweet: Tweet, offsets: Offsets, *, only_gold: bool = False
) -> int | None:
    """The new item's number, or None if the store has it already."""
    cursor = store.run(
        "INSERT OR IGNORE INTO items (item_id, tweet_id, text, offsets, only_gold)"
        " VALUES ($key, $tweet_id, $text, $offsets, $only_gold)",
        key=key,
        only_gold=only_gold,
        offsets=json.dumps(offsets, separators=(",", ":")),
        **tweet._asdict(),
    )
    return cursor.lastrowid if cursor.rowcount else None


def enqueue(store: Store, tweets: Sequence[Tweet]) -> int:
    """Put the tweets at the end of the queue, and count those that are new."""
    offsets = [locate(tweet.text, tokenise(tweet.text)) for tweet in tweets]
    with store.writing():
        added = [
            add_item(store, item_id(x.text), x, at) for x, at in zip(tweets, offsets, strict=True)
        ]
        store.recount(new := [item for item in added if item])
        store.run("UPDATE project SET queued = queued + $count", count=len(new))
    return len(new)


def set_known(
    store: Store, rules: Rules, number: int, spans: Sequence[Span] | None, kind: Kind = "gold"
) -> None:
    """Take the owner's answer, as that kind whatever the workers have said. None removes it."""
    with store.writing():
        if not (item := store.row("SELECT * FROM items WHERE item = $item", item=number)):
            raise UserError("That tweet is no longer in the workspace.")
        known = None if spans is None else Known(kind, checked(spans, item, rules))
        _put_known(store, number, known, owner_edit="new")


def take_known(store: Store, item: Row, theirs: Known | None) -> None:
    """Follow the warehouse's known answer, if that is the later word. The caller is writing.

    The owner's word is the later until the warehouse has been seen to have it. After that an
    import can replace it, but a warehouse that has lost it can't remove it.
    """
    ours = Known(item["state"], item["known"]) if item["known"] else None
    if ours == theirs:
        if item["owner_edit"] == "new":
            store.run("UPDATE items SET owner_edit = 'seen' WHERE item = $item", item=item["item"])
    elif not item["owner_edit"] or (item["owner_edit"] == "seen" and theirs):
        _put_known(store, item["item"], theirs, owner_edit=None)


def _put_known(store: Store, item: int, known: Known | None, owner_edit: str | None) -> None:
    # Of the items that lose their answer, `recount` returns to the queue those that came from it.
    state, spans = known or ("retired", None)
    store.run(
        "UPDATE items SET state = $state, known = $spans, owner_edit = $owner_edit, wanted = 0"
        " WHERE item = $item",
        state=state,
        spans=spans,
        owner_edit=owner_edit,
        item=item,
    )
    store.recount([item])
    store.rescore()


def apply_rules(store: Store, rules: Rules) -> None:
    """Make the queue and the answers follow the rules, if they have changed."""
    values = {
        "labels": json.dumps(rules.label_names),
        "workers_per_item": rules.workers_per_item,
        "most_workers_per_item": rules.most_workers_per_item,
    }
    with store.writing():
        if not carry_over(store, rules) and values.items() <= dict(store.project).items():
            return
        store.run(
            "UPDATE project SET labels = $labels, workers_per_item = $workers_per_item,"
            " most_workers_per_item = $most_workers_per_item",
            **values,
        )
        store.recount(store.column("SELECT item FROM items"))
        store.rescore()


def count_unusable_gold(store: Store) -> int:
    """Gold items with a label that the page lacks, which no worker could answer."""
    usable: int = store.row("SELECT count(*) FROM fair_items WHERE state = 'gold'")[0]
    return count_states(store)["gold"] - usable


def count_states(store: Store) -> dict[str, int]:
    counts = store.rows("SELECT state, count(*) FROM items GROUP BY state")
    return dict.fromkeys(get_args(State), 0) | dict(map(tuple, counts))
