"""`fieldmarks trends`."""

from typing import Any, Literal

from ...tasks.db.results import find_users, open_results, rows
from ..terminal import print_table, printable
from .options import Here, Limit, Start

Unit = Literal["day", "week", "month", "quarter", "year"]
Row = dict[str, Any]


def print_trends(periods: list[Row], moved: list[Row], limit: int) -> None:
    if not periods:
        print("No interests have dated tweets behind them.")
        return
    print_table(["from", "interests"], [(row["period"], row["tags"]) for row in periods[-limit:]])
    print(f"The last {limit:,} periods. --limit shows more.\n" if len(periods) > limit else "")
    if not moved:
        print("Nothing is clearly rising or fading.")
        return
    cells = [
        (t["trend"], t["tag"], f"{t['share_before']:.1%}", f"{t['share_after']:.1%}", t["users"])
        for t in moved
    ]
    print(f"Share of its users' tweets, before and after {moved[0]['split_on']}")
    print_table(["trend", "tag", "before", "after", "users"], cells)


def trends(
    handle: str | None = None,
    /,
    *,
    by: Unit = "month",
    split: Start | None = None,
    limit: Limit = 12,
    workspace: Here,
) -> None:
    """Show interests by period, and those rising and fading.

    Args:
        handle: One user. By default, everyone.
        by: The period.
        split: Compare before and after this date. By default, the median tweet's.
    """
    with open_results(workspace) as db:
        for user in find_users(db, handle) if handle else [{}]:
            if user:
                print(printable(f"{user['handle']} ({user['platform']})"), end="\n\n")
            who = user.get("user_id")
            # One period too many shows whether there are more.
            periods = rows(db, "audiences/periods", unit=by, who=who, limit=limit + 1)
            moved = rows(db, "audiences/moved", since=split, who=who, limit=limit)
            print_trends(periods, moved, limit)
