"""What every flow does around its own work: queue, migrate, report, record and publish."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from prefect.artifacts import create_markdown_artifact
from prefect.runtime import deployment, flow_run
from pydantic import Field

from ...tasks.core.errors import UserError, advice
from ...tasks.db.in_force import is_consensus_in_doubt
from ...tasks.workspace import VARIABLE, Workspace
from .changing import all_or_nothing
from .record import Run, as_text, say
from .stopping import stoppable

WorkspaceFolder = Annotated[
    Path | None,
    Field(description="The workspace folder. None is the one being served."),
]
UNEXPECTED = (
    "An unexpected error stopped this run; the last results are intact. Run it again, and if it "
    "fails the same way, report the traceback in its logs."
)


def find_workspace(folder: Path | None) -> Workspace:
    # A deployment may start in a temporary folder, where a relative workspace would vanish.
    if (
        deployment.id
        and not Path(folder or os.environ.get(VARIABLE, "")).expanduser().is_absolute()
    ):
        raise UserError(f"Give `workspace` as an absolute path, or set {VARIABLE} on the worker.")
    return Workspace.find(folder)


@contextmanager
def workspace_run(folder: Path | None) -> Iterator[Run]:
    """Hold the workspace for the body. What it does is kept and published only if it ends well."""
    try:
        run = Run(find_workspace(folder), run_id=flow_run.id, flow=flow_run.flow_name)
        with all_or_nothing(run, say), stoppable():
            yield run
            if is_consensus_in_doubt(run.workspace):
                from ..steps.consensus import follow_labels  # Slow to import, and seldom needed.

                follow_labels(run)
    except Exception as error:
        message = advice(error)
        create_markdown_artifact(as_text(message or UNEXPECTED), description="What to do")
        if message and not isinstance(error, UserError):
            raise UserError(message) from error
        raise
    run.show(100, "Published")
    key = f"{flow_run.flow_name}-summary"
    create_markdown_artifact(run.markdown(), key=key, description="Summary")
