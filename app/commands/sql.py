"""`fieldmarks sql`."""

import json
import sys
from typing import Annotated

from cyclopts import Parameter

from ...tasks.db.results import open_results
from ..terminal import print_table
from .options import Here

TABLE_ROWS = 1000


def sql(
    query: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    as_json: Annotated[bool, Parameter(name="--json")] = False,
    workspace: Here,
) -> None:
    """Run a query on the results, read-only.

    Args:
        query: DuckDB SQL, or - to read standard input.
        as_json: Print every row as a line of JSON.
    """
    with open_results(workspace) as db:
        result = db.execute(sys.stdin.read() if query == "-" else query)
        if result is None or result.description is None:
            return
        columns = [column[0] for column in result.description]
        if as_json:
            while rows := result.fetchmany(TABLE_ROWS):
                for row in rows:
                    print(json.dumps(dict(zip(columns, row, strict=True)), default=str))
            return
        # A terminal gets a first page; a pipe or a file gets everything.
        rows = result.fetchmany(TABLE_ROWS + 1) if sys.stdout.isatty() else result.fetchall()
    is_cut = sys.stdout.isatty() and len(rows) > TABLE_ROWS
    print_table(columns, rows[:-1] if is_cut else rows)
    if is_cut:
        print(f"Only the first {TABLE_ROWS:,} rows are shown. Redirect the output to get them all.")
