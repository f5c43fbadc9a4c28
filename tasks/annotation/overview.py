"""What the owner's page shows."""

from sqlite3 import Row
from typing import Any

from .items import count_states, count_unusable_gold, decode, words_of
from .rules import Rules
from .store import Store
from .study import completion_code, ending

PAGE = 20


def progress(store: Store, rules: Rules) -> dict[str, Any]:
    project = store.project
    workers = store.rows("SELECT * FROM workers ORDER BY worker")
    return {
        "states": count_states(store),
        "unusable_gold": count_unusable_gold(store),
        "answers": store.row("SELECT count(*) FROM answers")[0],
        "queued": project["queued"],
        "label_budget": rules.label_budget,
        "loop_note": project["loop_note"],
        "study_secret": project["study_secret"],
        "completion_code": completion_code(store, rules),
        "workers": [dict(worker) | {"ending": ending(rules, worker)} for worker in workers],
    }


def items_in(store: Store, state: str, before: int | None) -> list[dict[str, Any]]:
    """A page of the items in that state, newest first, with their answers."""
    items = store.rows(
        "SELECT * FROM items WHERE state = $state AND ($before IS NULL OR item < $before)"
        " ORDER BY item DESC LIMIT $count",
        state=state,
        before=before,
        count=PAGE,
    )
    return [_with_answers(store, item) for item in items]


def _with_answers(store: Store, item: Row) -> dict[str, Any]:
    answers = store.rows(
        "SELECT name, spans FROM answers INNER JOIN workers USING (worker)"
        " WHERE item = $item AND state != 'paused' ORDER BY answer",
        item=item["item"],
    )
    return {
        "item": item["item"],
        "words": words_of(item),
        "known": item["known"] and decode(item["known"]),
        "answers": [{"worker": name, "spans": decode(spans)} for name, spans in answers],
    }
