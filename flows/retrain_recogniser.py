"""Training on a schedule."""

from prefect import flow

from ..tasks.crowd.queries import load_crowd
from ..tasks.ner import versions
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.training import train_as_before


@flow
def retrain_recogniser(workspace: WorkspaceFolder = None) -> Run:
    """Aggregate and train again, as the current model was trained, if there are new labels."""
    with workspace_run(workspace) as run:
        crowd = load_crowd(run.workspace)
        if not crowd.labels:
            run.notes.append("Skipped: there are no crowd labels yet.")
        elif name := versions.trained_on(run.workspace, crowd.fingerprint()):
            run.notes.append(f"Skipped: there are no new labels since model {name}.")
        else:
            train_as_before(run, crowd)
    return run
