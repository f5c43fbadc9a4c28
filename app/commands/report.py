"""`fieldmarks report`."""

import argparse
from pathlib import Path
from typing import Any

from ...tasks.errors import UserError
from ...tasks.reports.defaults import MOST_USERS, report_path, whose_report
from ...tasks.workspace import Workspace
from . import add_command
from .current import current_results
from .listing import positive


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "report", report)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE.html",
        help="where to write it (default: in the workspace's reports)",
    )
    parser.add_argument(
        "--users",
        type=positive,
        default=MOST_USERS,
        metavar="N",
        help=f"pages for at most N users, those with most tweets (default: {MOST_USERS})",
    )


def report(args: argparse.Namespace) -> None:
    """Write the results as one HTML file that works offline."""
    from ...tasks.reports.outputs import Outputs
    from ...tasks.reports.page import write_page
    from ...tasks.warehouse.report import read_contents

    workspace = Workspace.find(args.workspace)
    path = args.out.expanduser() if args.out else report_path(workspace)
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"Give --out a name that ends in .html, not {path.name!r}.")
    with current_results(workspace, path) as (db, permit):
        if not args.out and (taken := whose_report(workspace)):
            raise UserError(f"{taken} Or give --out.")
        with Outputs.of(workspace).writing(path, permit) as draft:
            write_page(read_contents(db, workspace.root, args.users), draft)
    print(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")
