"""`fieldmarks export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

from cyclopts import Parameter, Token

from ...tasks.core.errors import UserError
from ...tasks.db.results import find_users
from .current import current_results, tell
from .options import Here

Format = Literal["parquet", "csv", "xlsx", "gexf"]
OfUsers = Literal["users", "user_tags", "similar_users", "communities", "tags_by_month", "trends"]
OfTweets = Literal["tweets", "tag_tweets", "entities"]


def known_format(_: type, tokens: Sequence[Token]) -> str:
    if (name := tokens[0].value.lower()) not in get_args(Format):
        raise ValueError(f"choose from {', '.join(get_args(Format))}")
    return name


def chosen_tables(tables: Sequence[str], words: list[str], pseudonyms: bool) -> list[str]:
    telling = [*get_args(OfTweets), "similar_users", "word graphs"] if pseudonyms else []
    allowed = [name for name in get_args(OfUsers) + get_args(OfTweets) if name not in telling]
    if refused := [name for name in (["word graphs"] if words else tables) if name in telling]:
        raise UserError(f"--pseudonyms leaves out {refused[0]}, which would show who is who.")
    return list(dict.fromkeys(tables or allowed))


def export(
    format: Annotated[Format, Parameter(converter=known_format)] = "parquet",
    /,
    *,
    out: Path | None = None,
    tables: list[Literal[OfUsers, OfTweets]] | None = None,
    words: list[str] | None = None,
    pseudonyms: bool = False,
    workspace: Here,
) -> None:
    """Write the results as Parquet, CSV or Excel, or their graphs as GEXF.

    Args:
        format: xlsx is for Excel, and gexf for Gephi.
        out: The folder to write to. By default, reports/export in the workspace.
        tables: Only these.
        words: For gexf, these users' word graphs.
        pseudonyms: Pseudonyms, and only widely shared interests.
    """
    from ...tasks.reports.export import Export, claim

    names = chosen_tables(tables or [], words := words or [], pseudonyms)
    if tables if format == "gexf" else words:
        raise UserError("--words goes with gexf, and --tables with the other formats.")
    usual = workspace.reports / ("export-pseudonyms" if pseudonyms else "export")
    folder = out.expanduser() if out else usual
    with current_results(workspace, folder) as (db, permit):
        ids = [user["user_id"] for name in words for user in find_users(db, name)]
        claim(folder, pseudonyms=pseudonyms)
        job = Export(db, workspace, folder, permit)
        for note in job.clear_folder():
            tell(note)
        job = job.with_pseudonyms() if pseudonyms else job
        is_graph = format == "gexf"
        for path in job.write_graphs(ids) if is_graph else job.write_tables(names, format):
            print(f"Wrote {path}", flush=True)
        if job.veil and job.veil.interests.is_empty():
            print("No interest is shared by ten users, so this export holds none.")
        elif job.veil:
            tell("Interests that fewer than ten users share are left out.")
