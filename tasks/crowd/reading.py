"""From a file of any supported kind to items and checked answers."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import UserError
from ..ner.conll import parse_conll
from ..ner.files import blaming, contents
from ..ner.spans import Span
from ..ner.tokens import Offsets, locate, tokenise
from .from_conll import conll_submissions
from .from_label_studio import is_label_studio, label_studio_submissions
from .from_table import Row, delimited_rows, find_header, table_submissions
from .from_turk import turk_submissions
from .placing import Unplaceable, on_tokens, place, utf16_lead
from .submissions import Status, Submission, parse_json, plain

LONGEST_TEXT = 200_000
SURROGATE = re.compile("[\ud800-\udfff]")


class Options(NamedTuple):
    gold: bool = False  # the file holds known answers, not workers'
    worker: str = ""  # who gave all its answers
    text_column: str = ""


class Item(NamedTuple):
    name: str | None
    text: str
    offsets: Offsets


class Verdict(NamedTuple):
    status: Status
    spans: list[Span]  # of characters


@dataclass
class Labels:
    """What one file holds."""

    source: str
    items: dict[str, Item] = field(default_factory=dict)
    answers: dict[tuple[str, str], Verdict] = field(default_factory=dict)  # by item and worker
    gold: dict[str, list[Span]] = field(default_factory=dict)
    problems: list[tuple[str, str]] = field(default_factory=list)  # where, and what
    counts: Counter[str] = field(default_factory=Counter)


def item_id(text: str, occurrence: int = 1) -> str:
    """The same in every file, so that batches and gold answers find their items."""
    return f"{hashlib.sha256(text.encode()).hexdigest()[:16]}-{occurrence}"


def read_labels(
    path: Path,
    options: Options | None = None,
    tweet_texts: Callable[[list[str]], dict[str, str]] = lambda ids: {},
) -> Labels:
    """Read a file. `tweet_texts` gives the text of items that are only named, by tweet id."""
    options = options or Options()
    with contents(path) as whole:
        submissions = submissions_in(whole, options)
        if not submissions:
            raise UserError("it holds no answers.")
        stored = tweet_texts([x.name for x in submissions if x.name and not x.text])
        for submission in submissions:
            text = submission.text or stored.get(submission.name or "", "")
            # Half an emoji, as left by a tool that cut the text short, can't be stored.
            submission.text = SURROGATE.sub("\ufffd", text)
            submission.is_gold |= options.gold
        name_workers(submissions, options)
        return check(Labels(path.name), submissions)


def submissions_in(text: str, options: Options) -> list[Submission]:
    rows: list[Row]
    if re.match(r'\s*(\[\s*(\{|\]\s*$)|\{\s*")', text):
        rows = json_rows(text)
        if is_label_studio(records := [record for _, record in rows]):
            return label_studio_submissions(records, options.text_column)
    elif header := find_header(text):
        rows = list(delimited_rows(text, *header))
    else:
        return list(conll_submissions(parse_conll(text), last_only=options.gold))
    if rows and "hitid" in map(plain, rows[0][1]):
        if "answertaskanswers" not in map(plain, rows[0][1]):
            raise UserError("it has no column Answer.taskAnswers, where Turk puts the spans.")
        return [x for row in rows for x in turk_submissions(*row, options.text_column)]
    return table_submissions(rows, options.text_column)


def json_rows(text: str) -> list[Row]:
    """The objects of a JSON list, or of a file with one on each line."""
    if re.match(r"\s*\{.*\}\s*[\r\n]\s*\{", text):
        rows = []
        for number, line in enumerate(re.split(r"\r\n|\n|\r", text), 1):
            with blaming(f"line {number}"):
                rows += [(f"line {number}", parse_json(line))] if line.strip() else []
    else:
        parsed = parse_json(text)
        listed = parsed if isinstance(parsed, list) else [parsed]
        rows = [(f"record {number}", record) for number, record in enumerate(listed, 1)]
    if odd := [where for where, record in rows if not isinstance(record, dict)]:
        raise UserError(f"{odd[0]} is not a JSON object.")
    return rows


def name_workers(submissions: list[Submission], options: Options) -> None:
    names = {submission.worker for submission in submissions} - {""}
    if options.worker and len(names) > 1:
        raise UserError(f"it holds {len(names)} workers' answers, so --worker can't name them.")
    if not (names or options.worker or all(x.is_gold for x in submissions)):
        raise UserError("it names no workers. Add a column `worker`, or give --worker or --gold.")
    for submission in submissions if options.worker else ():
        submission.worker = options.worker


def check(labels: Labels, submissions: list[Submission]) -> Labels:
    if not any(submission.text for submission in submissions):
        raise UserError(
            "no answer has a text. Add a column `text` or name it with --text-column; or, if the "
            "items are tweet ids, import those tweets first."
        )
    ids = identify(labels, submissions)
    lead = sum(
        utf16_lead(x.text, x.marks, labels.items[i].offsets)
        for i, x in zip(ids, submissions, strict=True)
        if i
    )
    for item, answer in zip(ids, submissions, strict=True):
        if answer.status == "answered" and not (item and (answer.worker or answer.is_gold)):
            answer.status, answer.fault = "unreadable", f"it has no {'worker' if item else 'text'}"
        spans = []
        if answer.status == "answered":
            utf16 = lead > 0 or (lead == 0 and answer.likely_utf16)
            spans = placed_spans(labels, answer, labels.items[item].offsets, utf16=utf16)
        record(labels, item, answer, spans)
    return labels


def identify(labels: Labels, submissions: list[Submission]) -> list[str]:
    """Each submission's item id, or nothing if it has no text. Adds the items to `labels`."""
    occurrences: dict[str, dict[str, int]] = defaultdict(dict)
    ids = []
    for x in submissions:
        if len(x.text) > LONGEST_TEXT:
            raise UserError(f"{x.where}: the text is over {LONGEST_TEXT:,} characters, the limit.")
        seen = occurrences[x.text]
        usable = x.offsets or x.text.strip()
        ids.append(item_id(x.text, seen.setdefault(x.apart, len(seen) + 1)) if usable else "")
        if usable and ids[-1] not in labels.items:
            labels.items[ids[-1]] = Item(
                x.name, x.text, x.offsets or locate(x.text, tokenise(x.text))
            )
    return ids


def placed_spans(
    labels: Labels, answer: Submission, offsets: Offsets, *, utf16: bool
) -> list[Span]:
    spans, faults = [], []
    for mark in answer.marks:
        try:
            span, repaired = place(answer.text, mark, offsets, utf16=utf16)
        except Unplaceable as reason:
            faults.append(f"the span {mark.start!s:.12}-{mark.end!s:.12} {reason}")
        else:
            spans.append(span)
            labels.counts["spans repaired"] += repaired
    kept = on_tokens(spans, offsets)
    faults += [f"the span {x.start}-{x.end} overlaps another" for x in spans if x not in kept]
    labels.problems += [(answer.where, fault) for fault in faults]
    labels.counts["spans left out"] += len(faults)
    if answer.marks and not kept:
        # The worker did see entities, so this must not count as "no entities".
        answer.status, answer.fault = "unreadable", "none of its spans could be placed"
    return list(kept)


def record(labels: Labels, item: str, answer: Submission, spans: list[Span]) -> None:
    if answer.status == "unreadable":
        whose = f"worker {answer.worker}'s answer" if answer.worker else "the answer"
        labels.problems.append((answer.where, f"{whose} is left out: {answer.fault}"))
    if answer.status != "answered":
        labels.counts[f"answers {answer.status}"] += 1
    elif answer.is_gold:
        labels.gold[item] = spans
    if item and answer.worker and not answer.is_gold:
        earlier = labels.answers.get((item, answer.worker))
        labels.counts["answers repeated"] += earlier is not None
        # A later answer is a correction, but a later skip withdraws nothing.
        if not earlier or answer.status in ("answered", "rejected"):
            labels.answers[item, answer.worker] = Verdict(answer.status, spans)
