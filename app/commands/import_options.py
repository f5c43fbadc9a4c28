"""The options that `tag` and `import` share."""

import argparse
from typing import Any

# ImportOptions is not imported for these: pydantic would slow every command down.
OPTIONS: dict[str, dict[str, Any]] = {
    "author_column": {"metavar": "NAME", "help": "the column that holds the author's handle"},
    "text_column": {"metavar": "NAME", "help": "the column that holds the text"},
    "id_column": {"metavar": "NAME", "help": "the column that holds the tweet's id"},
    "date_column": {"metavar": "NAME", "help": "the column that holds the date and time"},
    "author": {
        "metavar": "HANDLE",
        "help": "the author of a file with no author column (default: the file's name)",
    },
    "date_order": {"choices": ["day-first", "month-first"], "help": "how to read 01/02/2024"},
    "encoding": {"metavar": "NAME", "help": "for text that is not Unicode or Windows-1252"},
}


def add_import_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    for name, settings in OPTIONS.items():
        group.add_argument(f"--{name.replace('_', '-')}", **settings)


def import_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options given, as fields of ImportOptions."""
    return {name: getattr(args, name) for name in OPTIONS if getattr(args, name) is not None}
