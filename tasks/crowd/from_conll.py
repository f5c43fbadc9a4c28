"""CoNLL with a column per worker."""

from collections.abc import Iterator

from ..core.errors import UserError
from ..spans.conll import NO_ANSWER, Conll, require_tags
from ..spans.spans import spans_of
from ..spans.tokens import locate, to_characters
from .submissions import Mark, Submission


def worker_names(conll: Conll) -> list[str]:
    rows = [row for sentence in conll.sentences for row in sentence]
    width = max(len(conll.names), *(len(row.cells) for row in rows))
    if not width:
        raise UserError("it has tokens but no tags. Each worker needs a column.")
    # Between tabs an empty cell keeps its place. Between spaces, there is no telling whose it was.
    if conll.separator == " " and (short := [row for row in rows if len(row.cells) < width]):
        odd = short[0] if 2 * len(short) < len(rows) else max(rows, key=lambda row: len(row.cells))
        raise UserError(
            f"line {odd.line} has {len(odd.cells)} tags, unlike the others. Give every line a "
            "tag for each worker, with `?` where a worker gave none."
        )
    if conll.names and len(set(conll.names)) != width:
        raise UserError(f"its header must give a different name to each of {width} workers.")
    return conll.names or [str(number) for number in range(1, width + 1)]


def conll_submissions(conll: Conll, *, last_only: bool = False) -> Iterator[Submission]:
    """`last_only` reads one set of answers from the last column, and ignores any others."""
    workers = ["1"] if last_only else worker_names(conll)
    tables = [
        [row.cells[-1:] if last_only else row.cells for row in rows] for rows in conll.sentences
    ]
    require_tags(
        (row.line, tag)
        for rows, table in zip(conll.sentences, tables, strict=True)
        for row, cells in zip(rows, table, strict=True)
        for tag in sorted(set(cells) - NO_ANSWER)
    )
    for rows, table in zip(conll.sentences, tables, strict=True):
        tokens = [row.token or " " for row in rows]
        text, where = " ".join(tokens), f"line {rows[0].line}"
        offsets = locate(text, tokens)
        columns = zip(*(cells + [""] * (len(workers) - len(cells)) for cells in table), strict=True)
        given = [
            (w, tags) for w, tags in zip(workers, columns, strict=True) if set(tags) - NO_ANSWER
        ]
        # A sentence that nobody answered stays an item, so that output lines up with input.
        for worker, tags in given or [("", ("?",))]:
            answer = Submission(where, text, worker, apart=where, offsets=offsets)
            if NO_ANSWER.intersection(tags):
                answer.status = "unreadable" if worker else "skipped"
                answer.fault = "only some of the sentence's tokens are tagged"
            else:
                spans = (to_characters(span, offsets) for span in spans_of(tags))
                answer.marks = [Mark(*span, text[span.start : span.end]) for span in spans]
            yield answer
