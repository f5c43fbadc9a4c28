"""The kinds of argument that commands share."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

from ...tasks.workspace import Workspace


def positive(_: type, tokens: Sequence[Token]) -> int:
    if not ((text := tokens[0].value).isdecimal() and 0 < int(text) < 2**31):
        raise ValueError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def day(_: type, tokens: Sequence[Token], rest: str = "") -> date:
    try:
        return date.fromisoformat((text := tokens[0].value) + rest)
    except ValueError:
        raise ValueError(f"write a date as 2026-03-31, not {text!r}") from None


def start(kind: type, tokens: Sequence[Token]) -> date:
    """A year or a month stands for its first day."""
    return day(kind, tokens, {4: "-01-01", 7: "-01"}.get(len(tokens[0].value), ""))


# cli.py passes it in, since --workspace may stand before or after the command.
Here = Annotated[Workspace, Parameter(parse=False)]
Count = Annotated[int, Parameter(converter=positive)]
Day = Annotated[date, Parameter(converter=day)]
Start = Annotated[date, Parameter(converter=start)]
User = Annotated[str, Parameter(help="A handle, a user_id or a link to a profile.")]
Limit = Annotated[Count, Parameter(help="How many to list.")]


def existing(paths: Sequence[Path]) -> list[Path]:
    """The paths made absolute. A missing one fails here, before Prefect takes seconds to start."""
    return [path.expanduser().resolve(strict=True) for path in paths]


def if_given(path: Path | None) -> Path | None:
    return existing([path])[0] if path else None


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
