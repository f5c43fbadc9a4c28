"""`fieldmarks unimport`."""

import argparse
from pathlib import Path
from typing import Any

from . import add_command


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "unimport", unimport)
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="as imported; it need not still exist"
    )


def unimport(args: argparse.Namespace) -> None:
    """Take back imported tweets or labels. Nobody is banned: they can be imported again."""
    from ..runner import run_flow

    run_flow("unimport", args.workspace, files=[path.expanduser().resolve() for path in args.files])
