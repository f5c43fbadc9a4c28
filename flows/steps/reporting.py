"""Renewing the HTML report at the end of a run."""

import shutil

from ...tasks.core.counts import Count
from ...tasks.reports.defaults import report_path, whose_report
from ...tasks.reports.tasks import write_report
from ..runtime.record import Run


def renew_report(run: Run) -> None:
    """Call it after `update_tags`. The report takes its place only if the run is kept."""
    if not run.counts[Count.TWEETS_STORED]:
        return
    if taken := whose_report(run.workspace):
        run.notes.append(f"The report was not renewed. {taken}")
        return
    run.progress(97, "Writing the report")
    page, path = write_report(run.workspace), report_path(run.workspace)

    def put_in_place() -> None:
        with run.writing(path) as draft:
            shutil.move(page, draft)

    run.afterwards.append(put_in_place)
    run.notes.append(f"Report: {path}")
