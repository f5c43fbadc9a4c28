"""Workers' answers as files give them, before their spans are checked against the text."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..core.errors import UserError
from ..spans.tokens import Offsets

Status = Literal["answered", "skipped", "rejected", "unreadable"]
TEXT_NAMES = ["text", "tweet", "tweettext", "fulltext", "sentence", "passage", "content", "post"]


class Mark(NamedTuple):
    """A span as it was written down. Any part may be missing or wrong."""

    start: Any
    end: Any
    label: Any
    text: Any = None


@dataclass
class Submission:
    where: str  # such as "line 12", for messages
    text: str
    worker: str
    marks: list[Mark] = field(default_factory=list)
    status: Status = "answered"
    name: str | None = None  # the file's own id for the item
    apart: str = ""  # items with the same text are one item, unless this differs
    is_gold: bool = False
    offsets: Offsets | None = None  # where the file has tokens of its own
    likely_utf16: bool = False
    fault: str = ""  # why it is unreadable


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, name.lower()))


def first_of(record: dict[str, Any], *names: str) -> Any:
    values = {plain(key): value for key, value in record.items()}
    return next((values[name] for name in names if values.get(name) not in (None, "")), None)


def identifier(value: Any) -> str:
    """A worker's or an item's id as text. Tools that read 7 as a number write it back as 7.0."""
    return "" if value is None else re.sub(r"^(\d+)\.0$", r"\1", str(value).strip())


def marks_of(entry: Any) -> list[Mark]:
    """Read one span, in any of the shapes that labelling tools write."""
    if isinstance(entry, list | tuple) and len(entry) in (3, 4):
        return [Mark(*entry)]
    if not isinstance(entry, dict):
        return [Mark(None, None, None, str(entry))]
    start = first_of(entry, "start", "startoffset", "startchar", "begin")
    end = first_of(entry, "end", "endoffset", "endchar")
    labels = first_of(entry, "labels", "label", "type", "tag")
    labels = labels if isinstance(labels, list) and labels else [labels]
    return [Mark(start, end, label, entry.get("text")) for label in labels]


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise UserError(f"its JSON is broken: {error}.") from error
    except (RecursionError, ValueError) as error:
        raise UserError("its JSON is nested too deeply, or has too long a number.") from error
