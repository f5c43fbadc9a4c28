"""The tasks of a tagging run."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..core.shard_files import ANALYSED, read_tweets, write_whole
from ..workspace import Workspace
from . import queries
from .recipe import Recipe


@task(cache_policy=NO_CACHE)
def plan_shards(workspace: Workspace, recipe: Recipe, processes: int) -> queries.Plan:
    """Split the users whose tweets or settings changed into shards."""
    return queries.plan_shards(workspace, recipe, processes)


@task(cache_policy=NO_CACHE)
def tag_shard(shard: Path, recipe: Recipe) -> int:
    """Clean and POS-tag a shard's tweets, and rank its users. Gives how many needed the tagger."""
    from .analyse import analyse
    from .shard import rank_users

    analysed = analyse(read_tweets(shard), recipe)
    write_whole(analysed.drop("was_tagged"), shard / ANALYSED)
    for name, table in rank_users(analysed, recipe).items():
        write_whole(table, shard / f"{name}.parquet")
    return int(analysed["was_tagged"].sum())


@task(cache_policy=NO_CACHE)
def store_tags(workspace: Workspace, plan: queries.Plan, recipe: Recipe) -> None:
    """Store the shards, and compute IDF and TF-IDF over everyone."""
    queries.store_shards(workspace, plan.shards, recipe)
