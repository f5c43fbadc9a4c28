"""`fieldmarks trends`."""

import argparse
from datetime import date
from typing import Any

from ...tasks.workspace import Workspace
from ..terminal import printable, table
from . import add_command
from .listing import add_limit

UNITS = ("day", "week", "month", "quarter", "year")
Row = dict[str, Any]


def day(text: str) -> date:
    try:
        return date.fromisoformat((text + "-01-01")[:10] if len(text) in (4, 7) else text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write a date as 2026-03-31, not {text!r}") from None


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "trends", trends)
    parser.add_argument("handle", nargs="?", metavar="HANDLE", help="one user (default: everyone)")
    parser.add_argument("--by", choices=UNITS, default="month", help="the period (default: month)")
    parser.add_argument(
        "--split",
        type=day,
        metavar="DATE",
        help="compare before and after it (default: the median tweet)",
    )
    add_limit(parser, "periods, rising tags and fading tags", 12)


def print_trends(periods: list[Row], moved: list[Row], limit: int) -> None:
    if not periods:
        print("No interests have dated tweets behind them.")
        return
    print(table(["from", "interests"], [(row["period"], row["tags"]) for row in periods[-limit:]]))
    print(f"The last {limit:,} periods. --limit shows more.\n" if len(periods) > limit else "")
    if not moved:
        print("Nothing is clearly rising or fading.")
        return
    cells = [
        (t["trend"], t["tag"], f"{t['share_before']:.1%}", f"{t['share_after']:.1%}", t["users"])
        for t in moved
    ]
    print(f"Share of its users' tweets, before and after {moved[0]['split_on']}")
    print(table(["trend", "tag", "before", "after", "users"], cells))


def trends(args: argparse.Namespace) -> None:
    """Show interests by period, and those rising and fading."""
    from ...tasks.warehouse.results import find_users, open_results, rows

    with open_results(Workspace.find(args.workspace)) as db:
        for user in find_users(db, args.handle) if args.handle else [{}]:
            if user:
                print(printable(f"{user['handle']} ({user['platform']})"), end="\n\n")
            who = user.get("user_id")
            # One period too many shows whether there are more.
            periods = rows(db, "audiences/periods", unit=args.by, who=who, limit=args.limit + 1)
            moved = rows(db, "audiences/moved", since=args.split, who=who, limit=args.limit)
            print_trends(periods, moved, args.limit)
