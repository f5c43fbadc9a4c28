"""`fieldmarks report`."""

from pathlib import Path

from ...tasks.core.errors import UserError
from ...tasks.reports.defaults import MOST_USERS, report_path, whose_report
from .current import current_results
from .options import Count, Here


def report(*, out: Path | None = None, users: Count = MOST_USERS, workspace: Here) -> None:
    """Write the results as one HTML file that works offline.

    Args:
        out: The .html file to write. By default it goes in the workspace's reports.
        users: Give pages to at most this many users, those with most tweets.
    """
    from ...tasks.core.outputs import Outputs
    from ...tasks.reports.page import write_page
    from ...tasks.reports.queries import read_contents

    path = out.expanduser() if out else report_path(workspace)
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"Give --out a name that ends in .html, not {path.name!r}.")
    with current_results(workspace, path) as (db, permit):
        if not out and (taken := whose_report(workspace)):
            raise UserError(f"{taken} Or give --out.")
        with Outputs.of(workspace).writing(path, permit) as draft:
            write_page(read_contents(db, workspace.root, users), draft)
    print(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")
