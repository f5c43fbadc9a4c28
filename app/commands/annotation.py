"""`fieldmarks crowd serve` and `crowd loop`: labelling on our own page."""

import argparse
from typing import Any

from ...tasks.workspace import Workspace
from . import add_command


def register_crowd(steps: Any) -> None:
    parser = add_command(steps, "serve", serve)
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: 127.0.0.1, this machine only)",
    )
    parser.add_argument(
        "--port", type=int, default=4300, help="the port, or 0 for any free one (default: 4300)"
    )
    parser.add_argument(
        "--new-secrets", action="store_true", help="replace the owner's link and the study link"
    )

    add_command(steps, "loop", loop)


def serve(args: argparse.Namespace) -> None:
    """Serve the page on which workers label the stored tweets."""
    from ..annotation import serve as page

    page.serve(Workspace.find(args.workspace), args.host, args.port, new_secrets=args.new_secrets)


def loop(args: argparse.Namespace) -> None:
    """Take in the page's answers, retrain, and queue the most instructive tweets."""
    from ..runner import run_flow

    run_flow("continue_labelling", args.workspace)
