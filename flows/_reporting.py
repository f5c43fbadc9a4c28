"""Renewing the HTML report at the end of a run."""

from ..tasks.reporting import write_report
from ._run import Run


def renew_report(run: Run) -> None:
    """Call it after `update_tags`."""
    if run.counts["tweets in the workspace"]:
        run.progress(97, "Writing the report")
        run.notes.append(f"Report: {write_report(run.workspace)}")
