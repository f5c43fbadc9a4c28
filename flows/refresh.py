"""The daily refresh."""

from prefect import flow

from ..tasks.core.counts import Count
from ..tasks.core.errors import advice
from ..tasks.forgetting.unimport import taken_back
from ..tasks.ingest.inbox import settled_files
from ..tasks.ingest.readers.members import disk_member
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.fetching import refresh_followed
from .steps.importing import add_files
from .steps.reporting import renew_report
from .steps.tagging import recipe_as_before, update_tags


def import_inbox(run: Run) -> None:
    """Import the files one by one, so that a bad one holds nothing else up."""
    unwanted = taken_back(run.workspace)
    for path in settled_files(run.workspace.inbox):
        try:
            if unwanted and disk_member(path).digest() in unwanted:
                run.counts[Count.INBOX_TAKEN_BACK] = run.counts.get(Count.INBOX_TAKEN_BACK, 0) + 1
                continue
            add_files(run, [path])
        except Exception as error:
            if not (message := advice(error)):
                raise
            run.counts[Count.INBOX_UNREAD] = run.counts.get(Count.INBOX_UNREAD, 0) + 1
            run.notes.append(f"Not imported: {message}")


@flow
def refresh(workspace: WorkspaceFolder = None) -> Run:
    """Import the inbox, fetch followed users' new tweets, retag, and renew the report."""
    with workspace_run(workspace) as run:
        recipe = recipe_as_before(run)
        run.progress(2, "Importing the inbox")
        import_inbox(run)
        refresh_followed(run)
        update_tags(run, recipe)
        renew_report(run)
    return run
