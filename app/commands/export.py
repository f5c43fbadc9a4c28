"""`fieldmarks export`."""

import argparse
from pathlib import Path
from typing import Any

from ...tasks.errors import UserError
from ...tasks.workspace import Workspace
from . import add_command
from .current import current_results, tell

OF_USERS = ["users", "user_tags", "similar_users", "communities", "tags_by_month", "trends"]
OF_TWEETS = ["tweets", "tag_tweets", "entities"]


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "export", export)
    parser.add_argument(
        "format",
        nargs="?",
        default="parquet",
        type=str.lower,
        choices=["parquet", "csv", "xlsx", "gexf"],
        help="xlsx is for Excel, and gexf for Gephi (default: parquet)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="where to write (default: reports/export in the workspace)",
    )
    parser.add_argument(
        "--tables",
        nargs="+",
        choices=OF_USERS + OF_TWEETS,
        metavar="TABLE",
        help=f"only some of {', '.join(OF_USERS + OF_TWEETS)}",
    )
    parser.add_argument(
        "--words", nargs="+", default=[], metavar="HANDLE", help="gexf: these users' word graphs"
    )
    parser.add_argument(
        "--pseudonyms", action="store_true", help="pseudonyms, and only widely shared interests"
    )


def chosen_tables(args: argparse.Namespace) -> list[str]:
    telling = [*OF_TWEETS, "similar_users", "word graphs"] if args.pseudonyms else []
    allowed = [name for name in OF_USERS + OF_TWEETS if name not in telling]
    asked = ["word graphs"] if args.words else args.tables or []
    if refused := [name for name in asked if name in telling]:
        raise UserError(f"--pseudonyms leaves out {refused[0]}, which would show who is who.")
    if args.tables if args.format == "gexf" else args.words:
        raise UserError("--words goes with gexf, and --tables with the other formats.")
    return list(dict.fromkeys(args.tables or allowed))


def export(args: argparse.Namespace) -> None:
    """Write the results as Parquet, CSV or Excel, or their graphs as GEXF."""
    from ...tasks.reports.export import Export, claim
    from ...tasks.warehouse.results import find_users

    workspace, tables = Workspace.find(args.workspace), chosen_tables(args)
    usual = workspace.reports / ("export-pseudonyms" if args.pseudonyms else "export")
    folder = args.out.expanduser() if args.out else usual
    with current_results(workspace, folder) as (db, permit):
        ids = [user["user_id"] for name in args.words for user in find_users(db, name)]
        claim(folder, pseudonyms=args.pseudonyms)
        job = Export(db, workspace, folder, permit)
        for note in job.clear_folder():
            tell(note)
        job = job.with_pseudonyms() if args.pseudonyms else job
        is_graph = args.format == "gexf"
        for path in job.write_graphs(ids) if is_graph else job.write_tables(tables, args.format):
            print(f"Wrote {path}", flush=True)
        if job.veil and job.veil.interests.is_empty():
            print("No interest is shared by ten users, so this export holds none.")
