"""`fieldmarks serve`."""

import argparse
from typing import Any

from ...tasks.workspace import Workspace
from . import add_command


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "serve", serve)
    parser.add_argument("--port", type=int, help="on 127.0.0.1 (default: 4200 if it is free)")


def serve(args: argparse.Namespace) -> None:
    """Start the Prefect UI and a worker, with every deployment and schedule."""
    from ..prefect_host import serve as host

    host.serve(Workspace.find(args.workspace), args.port)
