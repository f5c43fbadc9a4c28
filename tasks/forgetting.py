"""The task that removes users and tweets for good."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from .warehouse.forget_request import Forgotten, forget
from .warehouse.publish import publish
from .workspace import Workspace


@task(cache_policy=NO_CACHE)
def forget_names(workspace: Workspace, names: list[str], tweet_ids: list[str]) -> Forgotten:
    """Remove them, and publish at once: whatever fails later, the results no longer hold them."""
    forgotten = forget(workspace, names, tweet_ids)
    publish(workspace)
    return forgotten
