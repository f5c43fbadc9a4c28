"""`fieldmarks similar`."""

from typing import Any

from ...tasks.db.results import find_users, open_results, rows
from ..terminal import print_table, printable
from .options import Here, User
from .show import NOT_TAGGED


def reason(other: dict[str, Any]) -> str:
    return ", ".join(other["shared"]) or f"none (theirs: {', '.join(other['interests'])})"


def why_none(user: dict[str, Any]) -> str:
    if user["is_english"] is None:
        return NOT_TAGGED
    return " ".join(filter(None, ["Nobody here has similar interests.", user["note"]]))


def similar(handle: User, /, *, workspace: Here) -> None:
    """Suggest whom a user might follow, with the interests that they share."""
    with open_results(workspace) as db:
        for user in find_users(db, handle):
            others = rows(db, "audiences/similar", user_id=user["user_id"])
            cells = [(o["other_handle"], f"{o['similarity']:.2f}", reason(o)) for o in others]
            print(printable(f"Users like {user['handle']} ({user['platform']})"), end="\n\n")
            print_table(["user", "similarity", "shared"], cells, if_empty=why_none(user))
