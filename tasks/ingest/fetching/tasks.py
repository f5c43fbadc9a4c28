"""The tasks that fetch tweets from X, Bluesky and Mastodon."""

import os
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from prefect import task
from prefect.blocks.system import Secret
from prefect.cache_policies import NO_CACHE

from ...core.errors import UserError
from ...workspace import Workspace
from . import x
from .bluesky import Bluesky
from .budget import SPENT, Budget, estimate, from_dollars, in_dollars
from .fetch import Fetch
from .mastodon import Mastodon
from .model import Service
from .queries import FetchStore, spend_refresh_budget

Say = Callable[[str], None]


def secret(name: str) -> str | None:
    """The variable FIELDMARKS_`NAME` if it is set, or else the Secret block `name`."""
    if value := os.environ.get("FIELDMARKS_" + name.upper().replace("-", "_")):
        return value.strip()
    try:
        return str(Secret.load(name).get()).strip()  # type: ignore[union-attr]
    except ValueError:
        return None


def connect_service(fetch: Fetch) -> Service:
    if fetch.store.platform == "x":
        return x.X(secret(x.SECRET), fetch.budget, fetch.wanted, fetch.say)
    return Bluesky(fetch.say) if fetch.store.platform == "bluesky" else Mastodon(secret, fetch.say)


@task(cache_policy=NO_CACHE)
def plan_fetch(
    workspace: Workspace,
    platform: str,
    typed: list[str],
    wanted: int,
    dollars: float | None,
    say: Say,
) -> Fetch:
    """To fetch and follow each handle's account, up to `wanted` tweets back."""
    fetch = Fetch(FetchStore(workspace, platform), say, Budget(from_dollars(dollars or 0)), wanted)
    fetch.due = fetch.allowed(typed)
    if platform == "x" and fetch.due:
        cost = estimate(len(fetch.due), wanted)
        if not dollars:
            raise UserError(f"{cost} Nothing was fetched. To go ahead, add --budget DOLLARS.")
        say(f"{cost} The budget is {in_dollars(fetch.budget.left)}.")
    return fetch


@task(cache_policy=NO_CACHE)
def plan_refresh(workspace: Workspace, platform: str, dollars: Decimal, say: Say) -> Fetch:
    """To fetch what is new from followed accounts. What X costs comes off the stored budget."""
    budget = Budget(from_dollars(dollars), partial(spend_refresh_budget, workspace))
    fetch = Fetch(FetchStore(workspace, platform), say, budget)
    # Whoever has waited longest is first, as a budget may run out.
    followed = fetch.store.followed
    fetch.due = sorted(followed, key=lambda user_id: followed[user_id].read_at)
    fetch.stopped = SPENT if platform == "x" and not dollars else None
    return fetch


@task(cache_policy=NO_CACHE, task_run_name="fetch-accounts-after-{done}")
def fetch_batch(fetch: Fetch, done: int) -> None:
    """Fetch and store the next accounts. Requests are retried one by one, as the service asks."""
    with fetch.saving():
        fetch.service = fetch.service or connect_service(fetch)
        fetch.read_batch(fetch.service, done)
