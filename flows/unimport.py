"""An import taken back."""

from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.core.counts import Count
from ..tasks.forgetting.tasks import take_back
from ..tasks.ner.versions import current_name, learnt_from_crowd
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.tagging import retag_if_tagged


@flow
def unimport(
    files: Annotated[
        list[Path],
        Field(description="Imported files, folders or zips, of tweets or labels.", min_length=1),
    ],
    workspace: WorkspaceFolder = None,
) -> Run:
    """Take back imported tweets or labels. Nobody is banned: they can be imported again."""
    with workspace_run(workspace) as run:
        run.progress(5, "Taking back")
        undone, removed = take_back(run.workspace, files)
        run.inputs += undone.select("file", "sha256").unique().sort("file").to_dicts()
        run.counts[Count.IMPORTS_UNDONE] = len(undone)
        if has_tweets := undone["source"].count():
            run.counts |= {
                Count.TWEETS_REMOVED: removed["tweets"],
                Count.USERS_REMOVED: removed["users"],
            }
        if undone["number"].count():
            run.counts |= {
                Count.ITEMS_REMOVED: removed["items"],
                Count.ANSWERS_REMOVED: removed["answers"],
            }
            if learnt_from_crowd(run.workspace, model := current_name(run.workspace)):
                run.notes.append(
                    f"Model {model} is in use, and may have learnt these labels. To replace it: "
                    "fieldmarks ner train --force"
                )
        if has_tweets:
            retag_if_tagged(run)
    return run
