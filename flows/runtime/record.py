"""What a flow tells as it works: to the logs, to its artifacts, and to the table `runs`."""

import re
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from prefect import get_run_logger
from prefect.artifacts import create_progress_artifact, update_progress_artifact

from ...tasks.core.counts import DOLLARS
from .changing import Change


@dataclass
class Run(Change):
    """`warnings` come before all else, each as Prefect's history may keep it and in full."""

    bar: UUID | None = None
    warnings: tuple[tuple[str, str], ...] = ()

    def progress(self, percent: float, message: str) -> None:
        """Move the progress artifact on, and tell the logs and the command line."""
        self.note_in_journal()
        say(message, percent)
        self.show(percent, message)

    def show(self, percent: float, message: str) -> None:
        if self.bar is None:
            self.bar = create_progress_artifact(percent, description=as_text(message))  # type: ignore[assignment]
        else:
            update_progress_artifact(self.bar, percent, description=as_text(message))

    def shown_counts(self) -> list[tuple[str, str]]:
        return [
            (name, format(count, ",.2f" if name in DOLLARS else ","))
            for name, count in self.counts.items()
        ]

    def markdown(self) -> str:
        table = [f"| {as_text(name)} | {count} |" for name, count in self.shown_counts()]
        header = ["| What | Count |", "|:--|--:|"] if table else []
        first = [f"**{as_text(warning)}**" for warning, _ in self.warnings]
        return "\n\n".join([*first, *map(as_text, self.notes), "\n".join(header + table)])


def as_text(text: str) -> str:
    """Markdown that shows `text` as it is, whatever it holds."""
    return re.sub(r"[^\w\s,;%/'-]|_", lambda mark: f"&#{ord(mark[0])};", text)


def say(message: str, percent: float | None = None) -> None:
    """Log a line that the command line shows too."""
    get_run_logger().info("%s", message, extra={"for_user": True, "percent": percent})


def as_flow(report: Callable[..., None]) -> Callable[..., None]:
    """For a task to report through: the command line shows the flow's lines, not a task's."""
    return partial(copy_context().run, report)
