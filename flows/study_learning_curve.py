"""Would more labels still help?"""

from typing import Annotated

from prefect import flow
from prefect.utilities.annotations import quote
from pydantic import Field

from ._consensus import required_crowd
from ._run import Run, WorkspaceFolder, say, workspace_run
from ._showing import as_flow, show_study
from ._training import ConllFiles, Epochs, TestFile, WithCrowd, read_material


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
    from ..tasks.ner.learning_curve import outlook
    from ..tasks.ner.plots import plot_curve
    from ..tasks.recognising import measure_curve

    with workspace_run(workspace) as run:
        crowd = required_crowd(run) if with_crowd or not files else None
        material = read_material(run, files, crowd, test)
        material.require_test_entities()
        run.settings |= {"repeats": repeats, "epochs": epochs}
        run.progress(40, "Training at each size")
        points = measure_curve(run.workspace, quote(material), repeats, epochs, as_flow(say))  # type: ignore[call-overload]
        run.notes += [outlook(points, repeats).verdict(), *material.warnings()]
        show_study(run, "learning-curve", points, plot_curve(points))
    return run
