"""A new version of the recogniser."""

from typing import Annotated

from prefect import flow
from pydantic import Field

from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.consensus import required_crowd
from .steps.training import (
    ConllFiles,
    Encoder,
    Epochs,
    TestFile,
    WithCrowd,
    read_material,
    train_and_judge,
)


@flow
def train_recogniser(
    files: ConllFiles = [],  # noqa: B006
    with_crowd: WithCrowd = False,
    held_out: TestFile = None,
    encoder: Encoder = "",
    epochs: Epochs = None,
    seed: Annotated[
        int, Field(description="The same seed gives the same model.", ge=0, lt=2**32)
    ] = 0,
    force: Annotated[bool, Field(description="Use the new model even if it scores worse.")] = False,
    workspace: WorkspaceFolder = None,
) -> Run:
    """Train the entity recogniser on the crowd's labels, on CoNLL files, or on both."""
    with workspace_run(workspace) as run:
        crowd = required_crowd(run) if with_crowd or not files else None
        material = read_material(run, files, crowd, held_out)
        train_and_judge(
            run, material, {"encoder": encoder or None, "epochs": epochs, "seed": seed}, force
        )
    return run
