"""Telling which kind of label file this is, and reading it."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..core.errors import UserError
from ..spans.conll import parse_conll
from ..spans.files import blaming, contents, describe
from .checking import check
from .from_conll import conll_submissions
from .from_label_studio import is_label_studio, label_studio_submissions
from .from_table import Row, delimited_rows, find_header, table_submissions
from .from_turk import turk_submissions
from .labels import Labels
from .submissions import Submission, parse_json, plain

SURROGATE = re.compile("[\ud800-\udfff]")


class Options(NamedTuple):
    gold: bool = False  # the file holds known answers, not workers'
    worker: str = ""  # who gave all its answers
    text_column: str = ""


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
        return replace(check(path.name, submissions), file=describe(path))


def submissions_in(text: str, options: Options) -> list[Submission]:
    rows: list[Row]
    if re.match(r'\s*(\[\s*(\{|\]\s*$)|\{\s*")', text):
        rows = json_rows(text)
        if is_label_studio(records := [record for _, record in rows]):
            return label_studio_submissions(records, options.text_column)
    elif header := find_header(text):
        rows = list(delimited_rows(text, *header))
    elif (conll := parse_conll(text)).is_prose:
        raise UserError(
            "it has texts, but no labels that can be read. A table needs the columns `item`, "
            "`worker`, `text` and `spans`. For unlabelled tweets, run `fieldmarks import FILE`."
        )
    else:
        return list(conll_submissions(conll, last_only=options.gold))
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
