"""`fieldmarks similar`."""

import argparse
from typing import Any

from ...tasks.workspace import Workspace
from ..terminal import printable, table
from . import add_command
from .listing import NOT_TAGGED, USER_HELP


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "similar", similar)
    parser.add_argument("handle", metavar="HANDLE", help=USER_HELP)


def reason(other: dict[str, Any]) -> str:
    return ", ".join(other["shared"]) or f"none (theirs: {', '.join(other['interests'])})"


def why_none(user: dict[str, Any]) -> str:
    if user["is_english"] is None:
        return NOT_TAGGED
    return " ".join(filter(None, ["Nobody here has similar interests.", user["note"]]))


def similar(args: argparse.Namespace) -> None:
    """Suggest whom a user might follow, with the interests that they share."""
    from ...tasks.warehouse.results import find_users, open_results, rows

    with open_results(Workspace.find(args.workspace)) as db:
        for user in find_users(db, args.handle):
            others = rows(db, "audiences/similar", user_id=user["user_id"])
            cells = [(o["other_handle"], f"{o['similarity']:.2f}", reason(o)) for o in others]
            print(printable(f"Users like {user['handle']} ({user['platform']})"), end="\n\n")
            print(table(["user", "similarity", "shared"], cells) if cells else why_none(user))
