"""Label Studio's JSON and JSON-MIN exports."""

from collections.abc import Iterator
from typing import Any

from ..core.errors import UserError
from .submissions import TEXT_NAMES, Submission, first_of, identifier, marks_of, plain

Record = dict[str, Any]


def is_label_studio(records: list[Record]) -> bool:
    return any(
        {"annotations", "completions", "annotation_id"} & record.keys() for record in records
    )


def label_studio_submissions(tasks: list[Record], text_column: str) -> list[Submission]:
    read = [pair for number, task in enumerate(tasks, 1) for pair in read_task(number, task)]
    field = text_column or text_field(read)
    for data, submission in read:
        if not isinstance(data.get(field), str):
            raise UserError(f"{submission.where} has no text in {field!r}. Try --text-column.")
        submission.text = data[field]
    return [submission for _, submission in read]


def read_task(number: int, task: Record) -> Iterator[tuple[Record, Submission]]:
    """Each annotation, with the task's fields. Predictions and drafts are nobody's answer."""
    if isinstance(task.get("data"), dict):
        data, annotations = task["data"], dictionaries(first_of(task, "annotations", "completions"))
    else:
        data, annotations = task, [task] if first_of(task, "annotator", "annotationid") else []
    name = first_of(data, "tweetid", "postid")
    for annotation in annotations:
        who = first_of(annotation, "completedby", "annotator")
        who = first_of(who, "email", "id") if isinstance(who, dict) else who
        answer = Submission(f"task {task.get('id', number)}", "", identifier(who))
        answer.name, answer.is_gold = (
            identifier(name) or None,
            annotation.get("ground_truth") is True,
        )
        answer.marks = [mark for region in regions(annotation) for mark in marks_of(region)]
        reviews = dictionaries(annotation.get("reviews"))
        if first_of(annotation, "wascancelled", "skipped"):
            answer.status = "skipped"
        elif annotation.get("last_action") == "rejected" or (
            reviews and reviews[-1].get("accepted") is False
        ):
            answer.status = "rejected"
        yield data, answer


def dictionaries(value: Any) -> list[Record]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def regions(annotation: Record) -> list[Record]:
    """The labelled spans, without the choices, relations and comments beside them."""
    if "result" in annotation:
        entries = dictionaries([x.get("value") for x in dictionaries(annotation["result"])])
    else:
        entries = [entry for value in annotation.values() for entry in dictionaries(value)]
    return [entry for entry in entries if "labels" in entry]


def text_field(read: list[tuple[Record, Submission]]) -> str:
    """The export doesn't say which field was labelled, so take the one that the spans fit."""
    fields = dict.fromkeys(
        k for data, _ in read for k, value in data.items() if isinstance(value, str)
    )

    def fit(field: str) -> tuple[int, int, bool, int]:
        marks = [
            (str(data.get(field)), mark) for data, answer in read[:500] for mark in answer.marks
        ]
        placed = sum(
            text.find(str(x.text), x.start) == x.start
            for text, x in marks
            if isinstance(x.start, int)
        )
        present = sum(str(mark.text) in text for text, mark in marks)
        return present, placed, plain(field) in TEXT_NAMES, len(str(read[0][0].get(field)))

    return max(fields, key=fit, default="text")
