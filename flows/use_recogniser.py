"""Choosing among the stored models."""

from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.ner.versions import make_current
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run


@flow
def use_recogniser(
    model: Annotated[str, Field(description="A model's number, or `shipped`.", min_length=1)],
    workspace: WorkspaceFolder = None,
) -> Run:
    """Put a stored model in use, whatever it scores."""
    with workspace_run(workspace) as run:
        make_current(run.workspace, model)
        run.versions["recogniser"] = model
        run.notes.append(f"Model {model} is now in use. `fieldmarks ner extract` applies it.")
    return run
