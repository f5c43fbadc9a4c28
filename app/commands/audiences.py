"""`fieldmarks communities`, `audience` and `compare`."""

import argparse
from typing import Any

from ...tasks.errors import UserError
from ...tasks.workspace import Workspace
from ..terminal import printable, table
from . import add_command
from .listing import add_limit, counted, positive

GROUP = "a file of handles, handles with commas between them, or community:NUMBER"
# A topic this many standard errors from no difference is rarely there by chance.
CLEAR = 2


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "communities", communities)
    parser.add_argument(
        "number", nargs="?", type=positive, metavar="NUMBER", help="list this one's members"
    )
    add_limit(parser, "rows", 50)

    parser = add_command(subparsers, "audience", audience)
    parser.add_argument("tag", nargs="+", metavar="TAG", help="a word, a phrase or a hashtag")
    add_limit(parser, "users", 20)

    parser = add_command(subparsers, "compare", compare)
    parser.add_argument("first", metavar="GROUP", help=GROUP)
    parser.add_argument(
        "second", nargs="?", metavar="OTHER", help="a second group (default: everyone else)"
    )
    add_limit(parser, "topics for each group", 10)


def print_rows(found: list[dict[str, Any]], noun: str, limit: int) -> None:
    """The rows under their own column names. Each carries the `total` before the limit."""
    header, total = [name for name in found[0] if name != "total"], found[0]["total"]
    print(table(header, [[row[name] for name in header] for row in found]))
    if total > limit:
        print(f"\nThe first {limit:,} of {total:,} {noun}. --limit shows more.")


def communities(args: argparse.Namespace) -> None:
    """List the communities of similar users, or the members of one."""
    from ...tasks.warehouse.results import open_results, rows

    with open_results(Workspace.find(args.workspace)) as db:
        if args.number:
            found = rows(db, "audiences/members", community=args.number, limit=args.limit)
        else:
            found = rows(db, "audiences/communities", limit=args.limit)
    if found:
        print_rows(found, "members" if args.number else "communities", args.limit)
    elif args.number:
        raise UserError(f"There is no community {args.number}. See `fieldmarks communities`.")
    else:
        print("There are no communities: no two tagged users are alike.")


def audience(args: argparse.Namespace) -> None:
    """List the users who are interested in a tag, keenest first."""
    from ...tasks.warehouse.results import open_results, rows

    tag = " ".join(args.tag)
    with open_results(Workspace.find(args.workspace)) as db:
        found = rows(db, "audiences/interested", tag=tag, limit=args.limit)
    if found:
        print_rows(found, "users", args.limit)
    else:
        print(printable(f"Nobody has {tag!r} among their published interests."))


def print_side(title: str, topics: list[dict[str, Any]]) -> None:
    def cells(row: dict[str, Any]) -> list[str]:
        shares = [f"{row[f'{s}_users']:,} ({row[f'{s}_share']:.0%})" for s in ("first", "second")]
        return [row["topic"], *shares, f"{row['z']:+.1f}" + " *" * (abs(row["z"]) >= CLEAR)]

    print("", printable(title), sep="\n")
    print(table(["topic", "first", "second", "z"], [*map(cells, topics)]) if topics else "Nothing.")


def compare(args: argparse.Namespace) -> None:
    """Show which interests set two groups of users apart."""
    from ...tasks.warehouse.groups import find_groups
    from ...tasks.warehouse.results import open_results, rows

    with open_results(Workspace.find(args.workspace)) as db:
        first, second, notes = find_groups(db, args.first, args.second)
        topics = rows(db, "audiences/compare", first=first, second=second, limit=args.limit)
    if not topics:
        raise UserError("The group holds every user with interests: nobody is left to compare.")
    others = counted(len(second), "user") if second else "everyone else"
    print(f"First: {counted(len(first), 'user')}. Second: {others}.")
    for note in notes:
        print(printable(note))
    print_side("More in the first group", [row for row in topics if row["z"] > 0])
    print_side("More in the second group", [row for row in reversed(topics) if row["z"] < 0])
    print(f"\n* At least {CLEAR} standard errors. Among many topics, a few get there by chance.")
