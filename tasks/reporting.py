"""The task that writes the report."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from .reports.defaults import MOST_USERS
from .warehouse.connection import connect
from .workspace import Workspace


@task(cache_policy=NO_CACHE)
def write_report(workspace: Workspace) -> Path:
    """Draft the report from the database that the run is about to publish."""
    from .reports.page import write_page
    from .warehouse.report import read_contents

    with connect(workspace, read_only=True) as db:
        contents = read_contents(db, workspace.root, MOST_USERS)
    write_page(contents, draft := workspace.scratch / "report.html")
    return draft
