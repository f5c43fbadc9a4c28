"""CoNLL files: a token a line, its tags in the columns after it, a blank line between sentences."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

from ..core.errors import UserError
from .files import blaming, contents
from .spans import Sentence, Span, has_prefix, spans_of, tags_of

NO_ANSWER = {"?", "_", "-", ""}
TOKEN_HEADINGS = {"token", "tokens", "word", "words", "text", "form"}
DOCUMENT_MARK = "-DOCSTART-"
LONGEST_SENTENCE = 50_000


class Row(NamedTuple):
    line: int
    token: str
    cells: list[str]


@dataclass(frozen=True)
class Conll:
    sentences: list[list[Row]]
    names: list[str]  # of the columns after the token, if a header gives them
    separator: str
    document_marks: list[int]  # lines

    @property
    def tokens(self) -> list[list[str]]:
        return [[row.token for row in sentence] for sentence in self.sentences]

    @property
    def is_prose(self) -> bool:
        """Whether it has a text on each line, alone or in a table, rather than a token."""
        rows = list(islice(chain.from_iterable(self.sentences), 2000))
        tagged = (any(is_tag(x) or x in ("?", "_") for x in row.cells) for row in rows)
        if 2 * sum(tagged) > len(rows):
            return False
        if self.separator == " ":
            # Columns, such as parts of speech, make lines of one width. Sentences don't.
            usual = max(Counter(len(row.cells) for row in rows).values())
            return 2 * usual <= len(rows) < 2 * sum(bool(row.cells) for row in rows)
        wordy = (any(len(x.split()) > 2 for x in (row.token, *row.cells)) for row in rows)
        return 2 * sum(wordy) >= len(rows)


def parse_conll(text: str) -> Conll:
    lines = re.split(r"\r*\n|\r", text)
    separator = find_separator(lines)
    rows = [Row(number, *split(line, separator)) for number, line in enumerate(lines, 1)]
    names = take_header(rows)
    marks = [row.line for row in rows if row.token == DOCUMENT_MARK]
    kept = (row for row in rows if not is_comment(row, lines[row.line - 1]))
    sentences = [list(group) for gap, group in groupby(kept, is_gap) if not gap]
    if not sentences:
        raise UserError("it holds no tokens.")
    if len(longest := max(sentences, key=len)) > LONGEST_SENTENCE:
        raise UserError(
            f"the sentence at line {longest[0].line} has over {LONGEST_SENTENCE:,} tokens, which "
            "is the limit. Put a blank line between sentences."
        )
    if all(is_numbered(sentence) for sentence in sentences):
        sentences = [[Row(x.line, x.cells[0], x.cells[1:]) for x in rows] for rows in sentences]
        names = names[1:]
    return Conll(sentences, names, "\t" if separator != " " else " ", marks)


def find_separator(lines: list[str]) -> str:
    """Tabs, or the commas or semicolons of a spreadsheet, if most lines have them; else spaces."""
    filled = [line.rstrip() for line in lines if line.strip()][:2000]
    common = (mark for mark in "\t;," if 2 * sum(mark in line for line in filled) > len(filled))
    return next(common, " ")


def split(line: str, separator: str) -> tuple[str, list[str]]:
    if separator in ",;":
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), None) or [
            ""
        ]
    elif separator == "\t" and "\t" in line.rstrip():
        # Spreadsheets quote a token that holds a quote, and R quotes every cell.
        cells = [unquoted(cell, always=line.endswith('"')) for cell in line.split("\t")]
    else:
        cells = re.split(r"[ \t]+", line.strip(" \t"))
    token, *rest = (cell.strip(" ") for cell in cells)
    while rest and not rest[-1].strip():
        rest.pop()
    return token, [cell.strip() for cell in rest]


def unquoted(cell: str, *, always: bool) -> str:
    quoted = re.fullmatch(r'"(?:[^"]|"")*"', cell) and (always or '""' in cell[1:-1])
    return cell[1:-1].replace('""', '"') if quoted else cell


def is_tag(cell: str) -> bool:
    return cell == "O" or has_prefix(cell)


def is_gap(row: Row) -> bool:
    return row.token == DOCUMENT_MARK or not (row.token.strip() or row.cells)


def is_comment(row: Row, line: str) -> bool:
    """`# sent_id = 4` is one. `# O` is the token `#`."""
    remark = line.startswith("# ") and len(line.split()) > 1
    return remark and not any(is_tag(cell) or cell == "?" for cell in row.cells)


def is_numbered(sentence: list[Row]) -> bool:
    return all(x.token == str(i) and len(x.cells) > 1 for i, x in enumerate(sentence, 1))


def take_header(rows: list[Row]) -> list[str]:
    """Remove a first line that names the columns, with any title above it, and give the names."""
    tagged = (i for i, row in enumerate(rows[:200]) if any(map(is_tag, row.cells)))
    first = next(tagged, 0)
    above = [row for row in rows[:first] if not is_gap(row) and not set(row.cells) & {"?", "_"}]
    for row in reversed(above):
        cells = [cell for cell in (row.token.lstrip("# "), *row.cells) if cell]
        width = max(len(row.cells) for row in rows[first : first + 200])
        repeated = {cell for later in rows[row.line :] for cell in later.cells} >= set(row.cells)
        named = bool(cells) and cells[0].lower().rstrip(":") in TOKEN_HEADINGS
        if named or (len(cells) - width in (0, 1) and "=" not in cells and not repeated):
            rows[: row.line] = []
            return cells[1:] if named else cells[-width:]
    return []


def require_tags(rows: Iterable[tuple[int, str]]) -> None:
    """Every cell is O or has a prefix such as B-, unless the file uses bare labels throughout."""
    first_lines: dict[str, int] = {}
    for line, tag in rows:
        first_lines.setdefault(tag, line)
    bare = "O" in first_lines and not any(map(has_prefix, first_lines))
    for tag, line in first_lines.items():
        if not (is_tag(tag) or (bare and re.fullmatch(r"[^\W\d][\w./-]*", tag))):
            found = f"{tag[:40]!r} is not a tag" if tag else "it has no tag"
            raise UserError(f"line {line}: {found}. Tags look like O, B-PER and I-PER.")


def read_conll(path: Path) -> Conll:
    with contents(path) as text:
        if (conll := parse_conll(text)).is_prose:
            raise UserError(
                "it has whole texts on its lines, and CoNLL has a token a line. For tweets, run "
                "`fieldmarks import FILE`, then `fieldmarks ner extract`. For a table of labels, "
                "run `fieldmarks crowd import FILE`, then `fieldmarks ner train`."
            )
        return conll


def read_labelled(path: Path) -> list[Sentence]:
    """Sentences with the entities of the file's last column."""
    conll = read_conll(path)
    tags = [[(x.line, x.cells[-1] if x.cells else "") for x in rows] for rows in conll.sentences]
    with blaming(path.name):
        if any(tag == "?" for sentence in tags for _, tag in sentence):
            raise UserError("`?` marks a crowd's file. Give it to `fieldmarks crowd import`.")
        require_tags(cell for sentence in tags for cell in sentence)
    spans = (spans_of(tag for _, tag in sentence) for sentence in tags)
    return list(map(Sentence, conll.tokens, spans, strict=True))


def format_conll(sentences: Iterable[Sentence], separator: str = "\t") -> str:
    return "".join(format_sentence(*sentence, separator) for sentence in sentences)


def format_sentence(tokens: Sequence[str], spans: Sequence[Span], separator: str) -> str:
    pairs = zip(tokens, tags_of(spans, len(tokens)), strict=True)
    return "".join(f"{token}{separator}{tag}\n" for token, tag in pairs) + "\n"


def format_like(conll: Conll, spans: Sequence[Sequence[Span]]) -> str:
    """The file's own tokens, separator and document marks, with new tags."""
    spaced = any(" " in span.label for found in spans for span in found)
    separator = "\t" if spaced else conll.separator
    blocks = {
        line: format_sentence([DOCUMENT_MARK], [], separator) for line in conll.document_marks
    }
    for rows, tokens, found in zip(conll.sentences, conll.tokens, spans, strict=True):
        blocks[rows[0].line] = format_sentence(tokens, found, separator)
    return "".join(blocks[line] for line in sorted(blocks))
