"""The daily refresh."""

from collections import Counter

from prefect import flow

from ..tasks.errors import advice
from ..tasks.importing import import_files
from ..tasks.inbox import settled_files
from ..tasks.sources.options import ImportOptions
from ._fetching import refresh_followed
from ._reporting import renew_report
from ._run import Run, WorkspaceFolder, workspace_run
from ._tagging import read_recipe, update_tags


def import_inbox(run: Run) -> None:
    """Import the files one by one, so that a bad one holds nothing else up."""
    counts: Counter[str] = Counter()
    for path in settled_files(run.workspace.inbox):
        try:
            imported = import_files(run.workspace, [path], ImportOptions())
        except Exception as error:
            if not (message := advice(error)):
                raise
            counts["inbox files that could not be read"] += 1
            run.notes.append(f"Not imported: {message}")
        else:
            counts.update(imported.counts)
            run.inputs += imported.inputs
            run.notes += imported.notes
    run.counts |= counts


@flow
def refresh(workspace: WorkspaceFolder = None) -> Run:
    """Import the inbox, fetch followed users' new tweets, retag, and renew the report."""
    with workspace_run(workspace) as run:
        recipe = read_recipe(run)
        run.progress(2, "Importing the inbox")
        import_inbox(run)
        refresh_followed(run)
        update_tags(run, recipe)
        renew_report(run)
    return run
