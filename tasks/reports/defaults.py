"""Where the report and exports go, and how large the report may grow. Imports nothing heavy."""

from pathlib import Path

from ..workspace import Workspace

# About 2 kB each, so that the file still opens at once.
MOST_USERS = 20_000


def report_path(workspace: Workspace) -> Path:
    return workspace.reports / "report.html"
