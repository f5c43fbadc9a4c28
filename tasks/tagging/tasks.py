"""The tasks of a tagging run."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..core.tasks import REPEATABLE
from ..workspace import Workspace
from . import pipeline, queries
from .recipe import Recipe


@task(cache_policy=NO_CACHE)
def plan_shards(workspace: Workspace, recipe: Recipe, processes: int) -> queries.Plan:
    """Split the users whose tweets or settings changed into shards."""
    return queries.plan_shards(workspace, recipe, processes)


@task(**REPEATABLE)
def tag_shard(shard: Path, recipe: Recipe) -> int:
    """Clean and POS-tag a shard's tweets, and rank its users. Gives how many needed the tagger."""
    return pipeline.tag_shard(shard, recipe)


@task(cache_policy=NO_CACHE)
def store_tags(workspace: Workspace, plan: queries.Plan, recipe: Recipe) -> None:
    """Store the shards, and compute IDF and TF-IDF over everyone."""
    queries.store_shards(workspace, plan.shards, recipe)
