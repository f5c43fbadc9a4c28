"""Mechanical Turk results files, from HITs made with its crowd-entity-annotation element."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from ..core.errors import UserError
from .submissions import TEXT_NAMES, Status, Submission, first_of, identifier, marks_of, plain

ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]+);", re.IGNORECASE)


def turk_submissions(where: str, row: dict[str, Any], text_column: str) -> Iterator[Submission]:
    """One for each text of the assignment: a HIT may hold several."""
    inputs = {key[6:]: str(value) for key, value in row.items() if key.lower().startswith("input.")}
    worker = identifier(first_of(row, "workerid"))
    try:
        answers = entity_answers(first_of(row, "answertaskanswers") or "[]")
    except ValueError, TypeError, AttributeError, RecursionError:
        yield Submission(where, "", worker, status="unreadable", fault="its answer is not JSON")
        return
    if not answers:
        yield Submission(where, "", worker, status="skipped")
    for name, entities in answers.items():
        text = inputs[input_for(name, list(inputs), text_column, alone=len(answers) == 1)]
        # Turk refused emoji, so requesters wrote them as HTML; workers saw, and marked, the emoji.
        text = ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        marks = [mark for entity in entities for mark in marks_of(entity)]
        yield Submission(where, text, worker, marks, status_of(row), likely_utf16=True)


def entity_answers(cell: str) -> dict[str, list[Any]]:
    parsed = json.loads(cell)
    forms = parsed if isinstance(parsed, list) else [parsed]
    fields = {name: value for form in forms for name, value in form.items()}
    return {
        k: list(v["entities"]) for k, v in fields.items() if isinstance(v, dict) and "entities" in v
    }


def status_of(row: dict[str, Any]) -> Status:
    rejected = str(first_of(row, "assignmentstatus")).strip().lower() == "rejected"
    return "rejected" if rejected or str(first_of(row, "reject") or "").strip() else "answered"


def input_for(answer: str, inputs: list[str], chosen: str, *, alone: bool) -> str:
    """The input column that an answer is about: by name, else by number, else the text."""

    def number(name: str) -> list[str]:
        return [] if alone else re.findall(r"\d+", name)[-1:]

    def stem(name: str) -> str:
        return plain(name).removeprefix("input").rstrip("0123456789")

    fitting = [name for name in inputs if number(name) == number(answer)]
    if chosen:
        exact = [name for name in fitting if plain(name) == plain(chosen).removeprefix("input")]
        guesses = [exact, [name for name in fitting if stem(name) == stem(chosen)]]
    else:
        same = [name for name in inputs if plain(name) == plain(answer)]
        guesses = [same, [name for name in fitting if stem(name) in TEXT_NAMES], fitting]
    for guess in guesses:
        if len(guess) == 1:
            return guess[0]
    raise UserError(
        f"it is not clear which input the answer {answer!r} marks. "
        f"Name one of these with --text-column: {', '.join(inputs)}."
    )
