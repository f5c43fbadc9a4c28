"""Users or tweets out, for good."""

from typing import Annotated

from prefect import flow
from prefect.states import Completed
from pydantic import Field

from ..tasks.core.counts import Count
from ..tasks.forgetting.tasks import forget_in_history, forget_names
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.tagging import retag_if_tagged

INBOX = (
    "The files in the inbox are yours, and are left as they are. What was forgotten is not read "
    "from them again; delete them to remove it from the disk. Their other tweets stay imported."
)


def not_found(name: str, near: list[str]) -> str:
    guess = f" Did you mean {' or '.join(near)}?" if near else ""
    return (
        f"Nothing here goes by {name}, so nothing was deleted for it.{guess} "
        "It will be left out if it turns up."
    )


def hinted(name: str) -> str:
    """Enough to tell which name is meant. Prefect's history must not keep the name itself."""
    return name[0] + "•" * (len(name) - 2) + name[-1] * (len(name) > 3)


@flow
def forget(
    users: Annotated[list[str], Field(description="Handles, user ids or links to profiles.")] = [],  # noqa: B006
    tweets: Annotated[list[str], Field(description="Tweet ids, or links to tweets on X.")] = [],  # noqa: B006
    workspace: WorkspaceFolder = None,
) -> Run:
    """Remove users or tweets from the whole workspace, and keep them out of later imports."""
    with workspace_run(workspace) as run:
        run.progress(5, "Forgetting")
        forgotten = forget_names(run.workspace, users, tweets)
        run.keep_so_far()  # Whatever fails later, the results no longer hold them.
        forget_in_history(run.workspace)
        run.warnings = tuple(
            (not_found(hinted(name), near), not_found(name, near))
            for name, near in forgotten.unknown.items()
        )
        run.counts |= {
            Count.USERS_FORGOTTEN: forgotten.users,
            Count.TWEETS_REMOVED: forgotten.tweets,
        }
        seldom = {Count.TEXTS_REMOVED: forgotten.items, Count.NAMES_NOT_FOUND: len(run.warnings)}
        run.counts |= {name: count for name, count in seldom.items() if count}
        if forgotten.users or forgotten.tweets:
            run.notes += [INBOX] * any(run.workspace.inbox.glob("*"))
            retag_if_tagged(run)
    if run.warnings:
        return Completed(name="NameNotFound", message=run.warnings[0][0], data=run)  # type: ignore[return-value]
    return run
