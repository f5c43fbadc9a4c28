"""`fieldmarks forget`."""

import argparse
from typing import Any

from . import add_command
from .listing import USER_HELP


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "forget", forget)
    parser.add_argument("users", nargs="*", metavar="USER", help=USER_HELP)
    parser.add_argument(
        "--tweet",
        dest="tweets",
        nargs="+",
        action="extend",
        default=[],
        metavar="ID",
        help="a tweet_id, or a link to a tweet on X",
    )


def forget(args: argparse.Namespace) -> None:
    """Remove users or tweets from the whole workspace, and keep them out of later imports."""
    from ..runner import run_flow

    run_flow("forget", args.workspace, users=args.users, tweets=args.tweets)
