"""From answers as a file gives them to items and placed spans, noting what can't be used."""

from collections import defaultdict

from ..core.counts import Count
from ..core.errors import UserError
from ..spans.spans import Span
from ..spans.tokens import Offsets, locate, tokenise
from .labels import Item, Labels, Verdict, item_id
from .placing import Unplaceable, on_tokens, place, utf16_lead
from .submissions import Submission

LONGEST_TEXT = 200_000


def check(source: str, submissions: list[Submission]) -> Labels:
    if not any(submission.text for submission in submissions):
        raise UserError(
            "no answer has a text. Add a column `text` or name it with --text-column; or, if the "
            "items are tweet ids, import those tweets first."
        )
    labels = Labels(source)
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
            labels.counts[Count.SPANS_REPAIRED] += repaired
    kept = on_tokens(spans, offsets)
    faults += [f"the span {x.start}-{x.end} overlaps another" for x in spans if x not in kept]
    labels.problems += [(answer.where, fault) for fault in faults]
    labels.counts[Count.SPANS_LEFT_OUT] += len(faults)
    if answer.marks and not kept:
        # The worker did see entities, so this must not count as "no entities".
        answer.status, answer.fault = "unreadable", "none of its spans could be placed"
    return list(kept)


def record(labels: Labels, item: str, answer: Submission, spans: list[Span]) -> None:
    if answer.status == "unreadable":
        whose = f"worker {answer.worker}'s answer" if answer.worker else "the answer"
        labels.problems.append((answer.where, f"{whose} is left out: {answer.fault}"))
    if answer.status != "answered":
        labels.counts[Count[f"ANSWERS_{answer.status.upper()}"]] += 1
    elif answer.is_gold:
        labels.gold[item] = spans
    if item and answer.worker and not answer.is_gold:
        earlier = labels.answers.get((item, answer.worker))
        labels.counts[Count.ANSWERS_REPEATED] += earlier is not None
        # A later answer is a correction, but a later skip withdraws nothing.
        if not earlier or answer.status in ("answered", "rejected"):
            labels.answers[item, answer.worker] = Verdict(answer.status, spans)
