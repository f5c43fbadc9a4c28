"""Users or tweets out, for good."""

from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.errors import UserError
from ..tasks.forgetting import forget_in_history, forget_names
from ._run import Run, WorkspaceFolder, workspace_run
from ._tagging import update_tags

INBOX = (
    "The files in the inbox are yours, and are left as they are. What was forgotten is not read "
    "from them again; delete them to remove it from the disk. Their other tweets stay imported."
)


@flow
def forget(
    users: Annotated[list[str], Field(description="Handles, user ids or links to profiles.")] = [],  # noqa: B006
    tweets: Annotated[list[str], Field(description="Tweet ids, or links to tweets on X.")] = [],  # noqa: B006
    workspace: WorkspaceFolder = None,
) -> Run:
    """Remove users or tweets from the whole workspace, and keep them out of later imports."""
    with workspace_run(workspace) as run:
        if not users and not tweets:
            raise UserError("Name the users or the tweets to forget.")
        run.progress(5, "Forgetting")
        forgotten = forget_names(run.workspace, users, tweets)
        forget_in_history(run.workspace)
        run.counts |= {"users forgotten": forgotten.users, "tweets removed": forgotten.tweets}
        if forgotten.unknown:
            run.counts["names not found"] = len(forgotten.unknown)
        if any(run.workspace.inbox.glob("*")):
            run.notes.append(INBOX)
        if forgotten.had_tags:
            update_tags(run)
    # For the terminal alone: by now the summary is in Prefect's history, where no name may stay.
    run.notes += [
        f"Nothing here goes by {name}. It will be left out if it turns up."
        for name in forgotten.unknown
    ]
    return run
