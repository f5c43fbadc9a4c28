"""The options that `tag` and `import` share."""

import argparse
from typing import Any

NAMES = ["author_column", "text_column"]


def add_import_options(parser: argparse.ArgumentParser) -> None:
    for name in NAMES:
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="NAME")


def import_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options given, as fields of ImportOptions."""
    return {name: getattr(args, name) for name in NAMES if getattr(args, name) is not None}
