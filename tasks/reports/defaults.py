"""Where the report and exports go, and how large the report may grow. Imports nothing heavy."""

from pathlib import Path

from ..core.outputs import Outputs
from ..workspace import Workspace

# About 2 kB each, so that the file still opens at once.
MOST_USERS = 20_000


def report_path(workspace: Workspace) -> Path:
    return workspace.reports / "report.html"


def whose_report(workspace: Workspace) -> str | None:
    """Why the report's usual place may not be written to, if someone else's file is there."""
    if (path := report_path(workspace)).exists() and not Outputs.of(workspace).is_ours(path):
        return f"{path} was not written by Fieldmarks, or has been changed. Move or delete it."
    return None
