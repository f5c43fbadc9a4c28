"""Each of MODULES registers a group of commands, and imports heavy code only when one runs."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

# In the order of --help: the main job, tweets in and out, results, entities, the server.
MODULES = (
    "tag show sql imports unimport fetch forget similar audiences search trends report export "
    "sensitive judge crowd ner serve"
).split()
WORKSPACE_HELP = "the workspace folder (default: $FIELDMARKS_WORKSPACE, else ./workspace)"


def add_command(
    subparsers: Any, name: str, handler: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    """Add a command that takes --workspace. The handler's docstring is its help."""
    parser = subparsers.add_parser(name, help=handler.__doc__, description=handler.__doc__)
    parser.add_argument(
        "--workspace", metavar="FOLDER", default=argparse.SUPPRESS, help=WORKSPACE_HELP
    )
    parser.set_defaults(handler=handler)
    return parser


def existing(paths: list[Path]) -> list[Path]:
    """The paths made absolute. A missing one fails here, before Prefect takes seconds to start."""
    return [path.expanduser().resolve(strict=True) for path in paths]
