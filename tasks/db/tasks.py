"""The task that ends every run."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..workspace import Workspace
from .publish import publish


@task(cache_policy=NO_CACHE)
def publish_results(draft: Workspace) -> None:
    """Keep the run's draft, and make a copy of it the new results.duckdb."""
    publish(draft)
