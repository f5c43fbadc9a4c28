"""Would more labels still help?"""

from functools import partial
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.ner.queries import replace_study
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.consensus import required_crowd
from .steps.showing import show_study
from .steps.training import ConllFiles, Epochs, TestFile, WithCrowd, read_material
from .steps.trials import run_trials


@flow
def study_learning_curve(
    files: ConllFiles = [],  # noqa: B006
    with_crowd: WithCrowd = False,
    test: TestFile = None,
    repeats: Annotated[int, Field(description="Models trained at each size.", ge=2, le=20)] = 3,
    epochs: Epochs = None,
    workspace: WorkspaceFolder = None,
) -> Run:
    """Train on an eighth, a quarter, half and all of the labels, and say if more would help."""
    from ..tasks.ner.learning_curve import learning_curve, outlook
    from ..tasks.ner.plots import plot_curve

    with workspace_run(workspace) as run:
        crowd = required_crowd(run) if with_crowd or not files else None
        material = read_material(run, files, crowd, test)
        material.require_test_entities()
        run.settings |= {"repeats": repeats, "epochs": epochs}
        run.progress(40, "Training at each size")
        shared_out = partial(run_trials, run)
        points = [*learning_curve(material.corpus, material.held_out, repeats, epochs, shared_out)]
        replace_study(run.workspace, "learning_curve", points)
        run.notes += [outlook(points, repeats).verdict(), *map(str, points), *material.warnings()]
        show_study(run, "learning-curve", points, plot_curve(points))
    return run
