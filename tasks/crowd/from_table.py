"""A plain table of item, worker and spans: a row for each answer, or a row for each span.

The tweet readers of `sources` stream, and pass over a bad row. Here the file is small, a cell
must stay exactly as written because offsets count in it, and a fault is reported by its line.
"""

import ast
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..core.errors import UserError
from .submissions import TEXT_NAMES, Mark, Status, Submission, first_of, identifier, marks_of, plain

Row = tuple[str, dict[str, Any]]  # where it is, and its cells

ITEM = ["item", "itemid", "tweetid", "postid", "task", "taskid", "id"]
WORKER = ["worker", "workerid", "annotator", "annotatorid", "rater", "coder"]
SPANS = ["spans", "entities", "answertaskanswers", "labels", "label"]
STARTS = {"start", "startchar", "startoffset"}
KNOWN = {*ITEM, *WORKER, *SPANS, *STARTS, "text"}
STATUSES: dict[str, Status] = {
    **dict.fromkeys(
        ["", "answered", "submitted", "approved", "accepted", "accept", "done", "ok", "completed"],
        "answered",
    ),
    **dict.fromkeys(["skipped", "skip", "cancelled", "canceled", "ignore", "expired"], "skipped"),
    **dict.fromkeys(["rejected", "reject"], "rejected"),
}
ROWS_ABOVE_HEADER = 20


def find_header(text: str) -> tuple[int, str] | None:
    """The line that names two of the known columns, and its separator."""
    for number, line in enumerate(re.split(r"\r\n|\n|\r", text[:100_000])[:ROWS_ABOVE_HEADER]):
        for separator in ",\t;|":
            names = set(map(plain, line.split(separator)))
            if names & {*SPANS, *STARTS, *WORKER} and len(names & KNOWN) > 1:
                return number, separator
    return None


def delimited_rows(text: str, header_line: int, separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = list(io.StringIO(text, newline=""))[header_line:]
    # Only where the header is spaced too: offsets count a text's own leading space.
    spaced = f"{separator} " in lines[0]
    reader = csv.reader(
        lines, delimiter=separator, strict=separator != "\t", skipinitialspace=spaced
    )
    line = header_line + 1
    try:
        names = [name.strip() for name in next(reader)]
        line += reader.line_num
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                raise csv.Error(f"it has {len(cells)} cells, and the header has {len(names)}")
            if any(cell.strip() for cell in cells) and [x.strip() for x in cells] != names:
                yield f"line {line}", dict(zip(names, cells + [""] * len(names), strict=False))
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"line {line}: {error}. Check its quotes.") from error


def table_submissions(rows: Iterable[Row], text_column: str) -> list[Submission]:
    """A submission without text names a stored tweet; the caller looks it up."""
    answers: dict[tuple[str, str] | int, Submission] = {}
    texts: dict[str, str] = {}
    for where, row in rows:
        name, worker = identifier(first_of(row, *ITEM)), identifier(first_of(row, *WORKER))
        text = str(first_of(row, *([plain(text_column)] if text_column else TEXT_NAMES)) or "")
        if name and text and texts.setdefault(name, text) != text:
            raise UserError(f"{where}: item {name!r} has a different text on an earlier row.")
        answer = Submission(where, text, worker, [], status_of(where, row), name or None, name)
        if STARTS & set(map(plain, row)):
            answers.setdefault((name or text, worker), answer).marks += span_in(row)
        else:
            answers[len(answers)] = with_listed_spans(answer, row)
    for answer in answers.values():
        answer.text = answer.text or texts.get(answer.apart, "")
    return list(answers.values())


def status_of(where: str, row: dict[str, Any]) -> Status:
    status = str(first_of(row, "status") or "").strip().lower()
    if status not in STATUSES:
        raise UserError(f"{where}: the status {status!r} is not answered, skipped or rejected.")
    return STATUSES[status]


def span_in(row: dict[str, Any]) -> list[Mark]:
    """A row with no start, end or label says "no entities"."""
    surface = first_of(row, "spantext", "span", "entity", "surface")
    marks = marks_of(row | {"text": surface})
    return [mark for mark in marks if any(str(part).strip() for part in mark if part is not None)]


def with_listed_spans(answer: Submission, row: dict[str, Any]) -> Submission:
    if not set(SPANS) & set(map(plain, row)):
        raise UserError("it needs a column `spans`, or the columns `start`, `end` and `label`.")
    listed = first_of(row, *SPANS)
    if listed is None or not str(listed).strip():
        # Label Studio's CSV leaves the cell empty for "no entities", and leaves skips out.
        if answer.status == "answered" and not first_of(row, "annotationid", "status"):
            answer.status = "skipped"
    elif isinstance(listed := parse_list(listed), list | tuple):
        answer.marks = [mark for entry in listed for mark in marks_of(entry)]
    elif answer.status == "answered":
        answer.status, answer.fault = "unreadable", 'its spans are not a list like [[0, 3, "PER"]]'
    return answer


def parse_list(cell: Any) -> Any:
    """JSON, or the Python literal that pandas writes for a list."""
    for parse in (json.loads, ast.literal_eval) if isinstance(cell, str) else ():
        try:
            return parse(cell.strip())
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            continue
    return cell
