"""What every flow does around its own work: queue, migrate, report, record and publish."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

from prefect import get_run_logger
from prefect.artifacts import (
    create_markdown_artifact,
    create_progress_artifact,
    update_progress_artifact,
)
from prefect.runtime import deployment, flow_run
from pydantic import Field

from ..tasks.errors import UserError, advice
from ..tasks.locking import locked
from ..tasks.warehouse.migrations import migrate, refuse_newer
from ..tasks.warehouse.publish import publish
from ..tasks.warehouse.runs import record_run
from ..tasks.workspace import VARIABLE, Workspace

WorkspaceFolder = Annotated[
    Path | None,
    Field(description="The workspace folder. None is the one being served."),
]
UNEXPECTED = (
    "An unexpected error stopped this run; the last results are intact. Run it again, and if it "
    "fails the same way, report the traceback in its logs."
)


@dataclass
class Run:
    """What a flow has to tell: filled in as it works, and stored in `runs` when it ends."""

    workspace: Workspace
    inputs: list[dict[str, Any]] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    counts: dict[str, int | float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    bar: UUID | None = None

    def progress(self, percent: float, message: str) -> None:
        """Move the progress artifact on, and tell the logs and the command line."""
        say(message)
        self.show(percent, message)

    def show(self, percent: float, message: str) -> None:
        if self.bar is None:
            self.bar = create_progress_artifact(percent, description=as_text(message))  # type: ignore[assignment]
        else:
            update_progress_artifact(self.bar, percent, description=as_text(message))

    def shown_counts(self) -> list[tuple[str, str]]:
        return [
            (name, format(count, ",.2f" if name.startswith("dollars") else ","))
            for name, count in self.counts.items()
        ]

    def markdown(self) -> str:
        table = [f"| {as_text(name)} | {count} |" for name, count in self.shown_counts()]
        header = ["| What | Count |", "|:--|--:|"] if table else []
        return "\n\n".join([*map(as_text, self.notes), "\n".join(header + table)])


def as_text(text: str) -> str:
    """Markdown that shows `text` as it is, whatever it holds."""
    return re.sub(r"[^\w\s,;%/'-]|_", lambda mark: f"&#{ord(mark[0])};", text)


def say(message: str) -> None:
    """Log a line that the command line shows too."""
    get_run_logger().info("%s", message, extra={"for_user": True})


def as_flow(report: Callable[..., None]) -> Callable[..., None]:
    """For a task to report through: the command line shows the flow's lines, not a task's."""
    return partial(copy_context().run, report)


def find_workspace(folder: Path | None) -> Workspace:
    # A deployment may start in a temporary folder, where a relative workspace would vanish.
    if (
        deployment.id
        and not Path(folder or os.environ.get(VARIABLE, "")).expanduser().is_absolute()
    ):
        raise UserError(f"Give `workspace` as an absolute path, or set {VARIABLE} on the worker.")
    return Workspace.find(folder)


@contextmanager
def exclusive(workspace: Workspace) -> Iterator[None]:
    """Hold the workspace, with an empty scratch folder."""
    workspace.private.mkdir(parents=True, exist_ok=True)
    with locked(workspace, say):
        shutil.rmtree(workspace.scratch, ignore_errors=True)
        workspace.scratch.mkdir()
        try:
            yield
        finally:
            shutil.rmtree(workspace.scratch, ignore_errors=True)


@contextmanager
def recorded(run: Run) -> Iterator[None]:
    started_at = datetime.now(UTC)

    def record(status: str) -> None:
        told = {name: getattr(run, name) for name in ("inputs", "settings", "versions", "counts")}
        named = {"run_id": flow_run.id, "flow": flow_run.flow_name, "started_at": started_at}
        record_run(run.workspace, status=status, **named, **told)

    try:
        yield
    except Exception:
        # Whatever failed, a full disk for one, may stop this too; the first error matters more.
        with suppress(Exception):
            record("failed")
        raise
    record("completed")


@contextmanager
def workspace_run(folder: Path | None) -> Iterator[Run]:
    """Hold the workspace for the body. Results are published only if the body ends well."""
    try:
        run = Run(find_workspace(folder))
        refuse_newer(run.workspace)
        with exclusive(run.workspace):
            migrate(run.workspace)
            with recorded(run):
                yield run
            say("Publishing")
            publish(run.workspace)
    except Exception as error:
        message = advice(error)
        create_markdown_artifact(as_text(message or UNEXPECTED), description="What to do")
        if message and not isinstance(error, UserError):
            raise UserError(message) from error
        raise
    run.show(100, "Published")
    key = f"{flow_run.flow_name}-summary"
    create_markdown_artifact(run.markdown(), key=key, description="Summary")
