"""`fieldmarks sql`."""

import argparse
import json
import sys
from typing import Any

from ...tasks.workspace import Workspace
from ..terminal import table
from . import add_command

TABLE_ROWS = 1000


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "sql", sql)
    parser.add_argument("query", metavar="QUERY", help="DuckDB SQL, or - to read standard input")
    parser.add_argument("--json", action="store_true", help="print every row as a line of JSON")


def sql(args: argparse.Namespace) -> None:
    """Run a query on the results, read-only."""
    from ...tasks.warehouse.results import open_results

    with open_results(Workspace.find(args.workspace)) as db:
        result = db.execute(sys.stdin.read() if args.query == "-" else args.query)
        if result is None or result.description is None:
            return
        columns = [column[0] for column in result.description]
        if args.json:
            while rows := result.fetchmany(TABLE_ROWS):
                for row in rows:
                    print(json.dumps(dict(zip(columns, row, strict=True)), default=str))
            return
        # A terminal gets a first page; a pipe or a file gets everything.
        rows = result.fetchmany(TABLE_ROWS + 1) if sys.stdout.isatty() else result.fetchall()
    is_cut = sys.stdout.isatty() and len(rows) > TABLE_ROWS
    print(table(columns, rows[:-1] if is_cut else rows))
    if is_cut:
        print(f"Only the first {TABLE_ROWS:,} rows are shown. Redirect the output to get them all.")
