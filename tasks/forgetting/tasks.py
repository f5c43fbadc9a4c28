"""The tasks that remove users and tweets for good, and take imports back."""

from pathlib import Path

import polars as pl
from prefect import get_client, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run

from ..workspace import Workspace
from .history import clean_history
from .request import Forgotten, forget
from .unimport import unimport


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


@task(cache_policy=NO_CACHE)
def take_back(workspace: Workspace, files: list[Path]) -> tuple[pl.DataFrame, dict[str, int]]:
    """Undo every import of these files. Gives those imports, and how much went with them."""
    return unimport(workspace, files)
