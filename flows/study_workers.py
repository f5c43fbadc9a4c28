"""What the best and the worst workers do to the recogniser."""

from functools import partial
from typing import Annotated

from prefect import flow
from pydantic import Field, PositiveInt

from ..tasks.core.errors import UserError
from ..tasks.ner.queries import replace_study
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.consensus import required_crowd
from .steps.showing import show_study
from .steps.training import Epochs, TestFile, read_material
from .steps.trials import run_trials


@flow
def study_workers(
    remove: Annotated[
        list[PositiveInt],
        Field(description="How many workers to remove from each end, in turn.", max_length=20),
    ] = [1, 3, 10],  # noqa: B006
    test: TestFile = None,
    epochs: Epochs = None,
    workspace: WorkspaceFolder = None,
) -> Run:
    """Retrain without the best workers, then without the worst, and compare F1."""
    from ..tasks.crowd.plots import plot_removals
    from ..tasks.crowd.removal import ranked_workers, removal_study

    with workspace_run(workspace) as run:
        crowd = required_crowd(run)
        workers = len({answer.worker for answer in crowd.answers})
        if not (counts := sorted({count for count in remove if count < workers})):
            raise UserError(f"Give --remove a number under {workers:,}, the number of workers.")
        if max(remove) >= workers:
            run.notes.append(
                f"There are {workers:,} workers, so at most {counts[-1]:,} were removed."
            )
        material = read_material(run, [], crowd, test)
        material.require_test_entities()
        run.settings |= {"remove": counts, "epochs": epochs}
        run.progress(40, "Training without each group")
        ranked, shared_out = ranked_workers(crowd), partial(run_trials, run)
        removals = [*removal_study(crowd, ranked, material.held_out, counts, epochs, shared_out)]
        replace_study(run.workspace, "worker_removals", removals)
        run.notes += map(str, removals)
        if not test:
            run.notes.append(
                "F1 is against the whole crowd's consensus, which favours its best workers. "
                "A test file of known answers is fairer."
            )
        show_study(run, "worker-removals", removals, plot_removals(removals, ranked))
    return run
