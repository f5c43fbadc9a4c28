"""`fieldmarks audience`."""

from pathlib import Path
from typing import Any

from ...tasks.audiences.selecting import select_users
from ...tasks.core.errors import UserError
from ...tasks.db.results import Connection, open_results
from ...tasks.workspace import Workspace
from ..terminal import counted, print_table, printable
from .current import current_results
from .options import Count, Here, Limit

COLUMNS = {
    "user_id": str,
    "handle": str,
    "topic": str,
    "tweets": int,
    "share": float,
    "tag_rank": int,
}


def audience(
    words: list[str],
    /,
    *,
    min_tweets: Count | None = None,
    limit: Limit = 20,
    out: Path | None = None,
    workspace: Here,
) -> None:
    """List the users who are into a category, a concept or a word, keenest first.

    Args:
        words: One topic, or several joined by and, or, not and brackets.
        min_tweets: The least evidence for each topic. By default, two tweets or a tag.
        out: Write all of them to this .csv, .xlsx or .parquet file.
    """
    question = " ".join(words).encode(errors="replace").decode()
    if out:
        return save(question, min_tweets, out.expanduser(), workspace)
    with open_results(workspace) as db:
        users = answer(db, question, min_tweets, workspace)
    if users:
        cells = [
            [x["handle"], x["topic"], x["tweets"], f"{x['share']:.0%}", x["tag_rank"]]
            for x in users[:limit]
        ]
        print()
        print_table(["user", "topic", "tweets", "share", "tag rank"], cells)
    if len(users) > limit:
        print(f"\nThese are the first {limit:,}. --limit shows more, and --out writes them all.")


def answer(
    db: Connection, question: str, least: int | None, workspace: Workspace
) -> list[dict[str, Any]]:
    users, everyone, unmatched = select_users(db, question, least)
    if unmatched:
        import polars as pl

        from ...tasks.screening.queries import screen_in_force

        shown = screen_in_force(db, workspace.root).showable(pl.Series(unmatched))
        for topic, is_shown in zip(unmatched, shown, strict=True):
            if not is_shown:
                print(printable(f"Withheld: {topic!r}. `fieldmarks sensitive` says why."))
                return []
            print(printable(f"Nobody has {topic!r} among their published interests."))
    if users or not unmatched:
        print(
            f"{len(users):,} of {counted(everyone, 'user')} ({len(users) / max(everyone, 1):.1%})"
        )
    return users


def save(question: str, least: int | None, path: Path, workspace: Workspace) -> None:
    import polars as pl

    from ...tasks.core.outputs import Outputs
    from ...tasks.reports.writers import WRITERS

    if not (write := WRITERS.get(path.suffix.lower())):
        raise UserError(f"Give --out a name that ends in {' or '.join(WRITERS)}.")
    with current_results(workspace, path) as (db, permit):
        table = pl.DataFrame(answer(db, question, least, workspace), COLUMNS)
        with Outputs.of(workspace).writing(path, permit) as draft:
            write(iter([table]), draft)
    print(f"Wrote {path}")
