"""Handles in, their tweets fetched and followed."""

from pathlib import Path
from typing import Annotated, Literal

from prefect import flow
from pydantic import Field

from ..tasks.core.counts import Count
from ..tasks.core.errors import UserError
from ..tasks.core.handles import normal_handle
from ..tasks.ingest.fetching import queries
from ..tasks.ingest.fetching.budget import from_dollars
from ..tasks.ingest.fetching.tasks import plan_fetch
from ..tasks.ingest.readers.handle_file import listed_handles
from .runtime.record import Run, as_flow, say
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.fetching import carry_out


def dollars(meaning: str) -> object:
    return Field(description=f"X only: {meaning}", ge=0, le=1_000_000)


@flow
def fetch_tweets(
    platform: Annotated[
        Literal["x", "bluesky", "mastodon"], Field(description="Where the accounts are.")
    ],
    handles: Annotated[list[str], Field(description="Handles, or links to profiles.")] = [],  # noqa: B006
    handles_file: Annotated[Path | None, Field(description="A file that lists more.")] = None,
    limit: Annotated[
        int, Field(description="How many tweets back to go for each account.", ge=1, le=10_000)
    ] = 200,
    budget: Annotated[float | None, dollars("the most dollars that this run may spend.")] = None,
    refresh_budget: Annotated[
        float | None,
        dollars("the most dollars that daily refreshes may spend from now on, in all."),
    ] = None,
    unfollow: Annotated[
        bool, Field(description="Fetch nothing, and stop refreshing these accounts.")
    ] = False,
    workspace: WorkspaceFolder = None,
) -> Run:
    """Fetch accounts' tweets from X, Bluesky or Mastodon, and follow them in the daily refresh."""
    with workspace_run(workspace) as run:
        typed = handles + (listed_handles(handles_file) if handles_file else [])
        if not typed and refresh_budget is None:
            raise UserError("Name the accounts to fetch, or a file that lists them.")
        run.settings |= {"limit": limit, "budget": budget, "refresh_budget": refresh_budget}
        if unfollow:
            names = [normal_handle(platform, text) or text for text in typed]
            run.counts[Count.ACCOUNTS_UNFOLLOWED] = queries.unfollow(run.workspace, platform, names)
        elif typed:
            run.progress(5, f"Fetching from {platform}")
            fetch = plan_fetch(run.workspace, platform, typed, limit, budget, as_flow(say))
            carry_out(run, fetch)
            if not fetch.fetched and not fetch.store.tally["new"] + fetch.store.tally["removed"]:
                raise UserError(" ".join(["Nothing was fetched.", *run.notes]))
        if refresh_budget is not None:
            queries.set_refresh_budget(run.workspace, from_dollars(refresh_budget))
            run.counts[Count.REFRESH_BUDGET] = refresh_budget
    return run
