"""`fieldmarks sensitive`."""

import argparse
from textwrap import fill
from typing import Any

from ...tasks.workspace import Workspace
from ..terminal import printable
from . import add_command


def register(subparsers: Any) -> None:
    add_command(subparsers, "sensitive", sensitive)


def sensitive(args: argparse.Namespace) -> None:
    """List the sensitive attributes whose tags are withheld."""
    from ...tasks.ranking.screen import sensitive_lists

    for section, entries in sensitive_lists(Workspace.find(args.workspace).root).items():
        print(f"[{section}]", fill(printable(", ".join(entries)), 100), "", sep="\n")
