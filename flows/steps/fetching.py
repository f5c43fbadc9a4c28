"""Fetching followed accounts, and telling how a fetch went: what two flows share."""

from collections import Counter

from prefect.utilities.annotations import quote

from ...tasks.core.counts import Count
from ...tasks.ingest.fetching.budget import SPENT, in_dollars
from ...tasks.ingest.fetching.fetch import Fetch
from ...tasks.ingest.fetching.queries import overview
from ...tasks.ingest.fetching.tasks import fetch_batch, plan_refresh
from ..runtime.record import Run, as_flow, say

MOST_NOTES = 20
NO_REFRESH_BUDGET = "To let refreshes spend on X: `fieldmarks fetch x --refresh-budget DOLLARS`."


def carry_out(run: Run, fetch: Fetch) -> None:
    """Fetch from one platform, a task a batch, and add how it went to the run's summary."""
    for done in fetch.batches():
        fetch_batch(quote(fetch), done)  # type: ignore[call-overload]
    platform, tally = fetch.store.platform, fetch.store.tally
    run.afterwards.append(fetch.store.release)
    counts = {
        Count.ACCOUNTS_FETCHED: fetch.fetched,
        Count.ACCOUNTS_FAILED: len(fetch.failures),
        Count.TWEETS_FETCHED: tally["new"],
    }
    if tally["removed"]:
        counts[Count.TWEETS_WITHDRAWN] = tally["removed"]
    run.counts |= {name: Counter(run.counts)[name] + count for name, count in counts.items()}
    run.inputs.append({"service": platform, "accounts": fetch.fetched})
    run.notes += fetch.failures[:MOST_NOTES]
    if fetch.remarks or fetch.failures[MOST_NOTES:]:
        run.notes.append(f"The table fetch_problems lists what else {platform} reported.")
    if fetch.stopped:
        run.notes.append(
            f"Stopped fetching from {platform}: {fetch.stopped}. A later fetch goes on."
        )
    if fetch.budget.spent:
        run.counts[Count.DOLLARS_SPENT] = fetch.budget.spent / 1000
        run.notes.append(f"{in_dollars(fetch.budget.left)} of the budget is left.")


def refresh_followed(run: Run) -> None:
    """Fetch what followed accounts have posted since they were last read."""
    platforms, dollars = overview(run.workspace)
    for platform in platforms:
        fetch = plan_refresh(run.workspace, platform, dollars, as_flow(say))
        carry_out(run, fetch)
        if fetch.stopped == SPENT:
            run.notes.append(NO_REFRESH_BUDGET)
