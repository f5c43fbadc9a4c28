"""`fieldmarks communities` and `compare`."""

from typing import Any

from ...tasks.core.errors import UserError
from ...tasks.db.results import open_results, rows
from ..terminal import counted, print_table, printable
from .options import Count, Here, Limit

# A topic this many standard errors from no difference is rarely there by chance.
CLEAR = 2


def print_rows(found: list[dict[str, Any]], noun: str, limit: int) -> None:
    """The rows under their own column names. Each carries the `total` before the limit."""
    header, total = [name for name in found[0] if name != "total"], found[0]["total"]
    print_table(header, [[row[name] for name in header] for row in found])
    if total > limit:
        print(f"\nThe first {limit:,} of {total:,} {noun}. --limit shows more.")


def communities(number: Count | None = None, /, *, limit: Limit = 50, workspace: Here) -> None:
    """List the communities of similar users, or the members of one.

    Args:
        number: List this one's members.
    """
    with open_results(workspace) as db:
        if number:
            found = rows(db, "audiences/members", community=number, limit=limit)
        else:
            found = rows(db, "audiences/communities", limit=limit)
    if found:
        print_rows(found, "members" if number else "communities", limit)
    elif number:
        raise UserError(f"There is no community {number}. See `fieldmarks communities`.")
    else:
        print("There are no communities: no two tagged users are alike.")


def print_side(title: str, topics: list[dict[str, Any]]) -> None:
    def cells(row: dict[str, Any]) -> list[str]:
        shares = [f"{row[f'{s}_users']:,} ({row[f'{s}_share']:.0%})" for s in ("first", "second")]
        return [row["topic"], *shares, f"{row['z']:+.1f}" + " *" * (abs(row["z"]) >= CLEAR)]

    print("", printable(title), sep="\n")
    print_table(["topic", "first", "second", "z"], [*map(cells, topics)], if_empty="Nothing.")


def compare(group: str, other: str | None = None, /, *, limit: Limit = 10, workspace: Here) -> None:
    """Show which interests set two groups of users apart.

    Args:
        group: A file of handles, handles with commas between them, or community:NUMBER.
        other: A second group. By default, everyone else.
    """
    from ...tasks.audiences.groups import find_groups

    with open_results(workspace) as db:
        first, second, notes = find_groups(db, group, other)
        topics = rows(db, "audiences/compare", first=first, second=second, limit=limit)
    if not topics:
        raise UserError("The group holds every user with interests: nobody is left to compare.")
    others = counted(len(second), "user") if second else "everyone else"
    print(f"First: {counted(len(first), 'user')}. Second: {others}.")
    for note in notes:
        print(printable(note))
    print_side("More in the first group", [row for row in topics if row["z"] > 0])
    print_side("More in the second group", [row for row in reversed(topics) if row["z"] < 0])
    print(f"\n* At least {CLEAR} standard errors. Among many topics, a few get there by chance.")
