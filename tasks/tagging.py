"""The tasks of a tagging run."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from .recipe import Recipe
from .shard_files import ANALYSED, read_tweets, write_whole
from .warehouse import shards
from .workspace import Workspace


@task(cache_policy=NO_CACHE)
def plan_shards(workspace: Workspace, recipe: Recipe, processes: int) -> shards.Plan:
    """Split the users whose tweets or settings changed into shards."""
    return shards.plan_shards(workspace, recipe, processes)


@task(cache_policy=NO_CACHE)
def tag_shard(shard: Path, recipe: Recipe) -> int:
    """Clean and POS-tag a shard's tweets, and rank its users. Gives how many needed the tagger."""
    from .ranking.shard import rank_users
    from .text.analyse import analyse

    analysed = analyse(read_tweets(shard), recipe)
    write_whole(analysed.drop("was_tagged"), shard / ANALYSED)
    for name, table in rank_users(analysed, recipe).items():
        write_whole(table, shard / f"{name}.parquet")
    return int(analysed["was_tagged"].sum())


@task(cache_policy=NO_CACHE)
def store_tags(workspace: Workspace, plan: shards.Plan, recipe: Recipe) -> None:
    """Store the shards, and compute IDF and TF-IDF over everyone."""
    shards.store_shards(workspace, plan.shards, recipe)
