"""`fieldmarks import`."""

import argparse
from pathlib import Path
from typing import Any

from . import add_command, existing
from .import_options import add_import_options, import_options


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "import", import_tweets)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a file, folder or zip")
    add_import_options(parser)


def import_tweets(args: argparse.Namespace) -> None:
    """Add the tweets in files to the workspace, without tagging them."""
    from ..runner import run_flow

    files = existing(args.files)
    run_flow("import_tweets", args.workspace, files=files, options=import_options(args))
    print("\nTag them with `fieldmarks tag`.")
