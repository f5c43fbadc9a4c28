"""Entities of the stored tweets."""

from prefect import flow

from ..tasks.ner.versions import current_name
from ._run import Run, WorkspaceFolder, workspace_run
from ._showing import stage


@flow
def extract_entities(workspace: WorkspaceFolder = None) -> Run:
    """Find the entities of the tweets that the current model has not read yet."""
    from ..tasks.recognising import extract_unread

    with workspace_run(workspace) as run:
        run.versions["recogniser"] = name = current_name(run.workspace)
        run.counts |= extract_unread(
            run.workspace, name, stage(run, 5, 95, f"Finding entities (model: {name})")
        )
        if run.counts["tweets read"]:
            run.notes.append('To see them: fieldmarks sql "SELECT * FROM entities"')
        else:
            run.notes.append("There are no new tweets. Add some with `fieldmarks import FILE`.")
    return run
