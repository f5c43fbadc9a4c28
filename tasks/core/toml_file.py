"""TOML files that people edit, and what to tell them about a mistake in one."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from .errors import UserError
from .text_file import read_text


def read_toml(path: Path) -> dict[str, Any]:
    """A file that is not there sets nothing."""
    try:
        return tomllib.loads(read_text(path, largest_mb=1) if path.exists() else "")
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}. Text values need double quotes.") from error


def load_toml[Model: BaseModel](
    path: Path, model: type[Model], overrides: dict[str, Any] | None = None
) -> Model:
    """The file's values, and then the `overrides`, whose faults are not blamed on the file."""
    try:
        return model(**read_toml(path) | (overrides := overrides or {}))
    except ValidationError as error:
        first = error.errors()[0]
        where = [part if isinstance(part, str) else f"number {part + 1}" for part in first["loc"]]
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"].startswith("date_"):
            problem = "Write a day as year-month-day, such as 2026-01-31"
        elif first["type"] == "extra_forbidden" and where[1:]:
            problem = f"No such setting here. Settings go above the first [[{where[0]}]]"
        elif first["type"] == "extra_forbidden":
            problem = f"No such setting. The settings are {', '.join(model.model_fields)}"
        file = [] if set(where[:1]) & set(overrides or ()) else [str(path)]
        raise UserError(": ".join([*file, *where, f"{problem}."])) from error
