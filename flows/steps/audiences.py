"""Bringing similar users and communities up to date with the tags."""

from ...tasks.audiences.queries import are_current
from ...tasks.audiences.tasks import find_audiences
from ..runtime.record import Run


def update_audiences(run: Run, changed: bool) -> None:
    """`changed` says that tags were just stored. A killed run may have stored some too."""
    if changed or not are_current(run.workspace):
        run.progress(94, "Finding similar users and communities")
        find_audiences(run.workspace, run.settings["keep_sensitive"])
