"""The task that writes the report."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..db.connection import connect
from ..workspace import Workspace
from .defaults import MOST_USERS


@task(cache_policy=NO_CACHE)
def write_report(workspace: Workspace) -> Path:
    """Draft the report from the database that the run is about to publish."""
    from .page import write_page
    from .queries import read_contents

    with connect(workspace, read_only=True) as db:
        contents = read_contents(db, workspace.root, MOST_USERS)
    write_page(contents, draft := workspace.scratch / "report.html")
    return draft
