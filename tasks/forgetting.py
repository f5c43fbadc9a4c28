"""The tasks that remove users and tweets for good."""

from prefect import get_client, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run

from .warehouse.forget_history import clean_history
from .warehouse.forget_request import Forgotten, forget
from .workspace import Workspace


@task(cache_policy=NO_CACHE)
def forget_names(workspace: Workspace, names: list[str], tweet_ids: list[str]) -> Forgotten:
    return forget(workspace, names, tweet_ids)


@task(cache_policy=NO_CACHE)
def forget_in_history(workspace: Workspace) -> None:
    """Empty this run's own parameters, on any server, and clean the workspace's run history."""
    emptied = {"users": [], "tweets": [], "workspace": str(workspace.root)}
    with get_client(sync_client=True) as client:
        client.update_flow_run(flow_run.id, parameters=emptied)
    clean_history(workspace)
