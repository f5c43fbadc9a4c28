"""The tasks of a tagging run. Shard tasks take a folder, and write their results into it."""

import uuid
from pathlib import Path

import polars as pl
from prefect import task
from prefect.cache_policies import NO_CACHE

from .recipe import Recipe
from .warehouse import shards
from .workspace import Workspace


def write_whole(table: pl.DataFrame, path: Path) -> None:
    """A kill leaves either no file at `path` or a complete one."""
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    table.write_parquet(draft, compression="lz4", statistics=False)
    draft.replace(path)


@task(cache_policy=NO_CACHE)
def plan_shards(workspace: Workspace, recipe: Recipe, processes: int) -> shards.Plan:
    """Split the users whose tweets or settings changed into shards."""
    return shards.plan_shards(workspace, recipe, processes)


@task(cache_policy=NO_CACHE)
def tag_shard(shard: Path, recipe: Recipe) -> int:
    """Clean and POS-tag a shard's tweets, and rank its users. Gives how many needed the tagger."""
    from .ranking.shard import rank_users
    from .text.analyse import analyse

    analysed = analyse(pl.read_parquet(sorted(shard.glob(shards.TWEETS)), glob=False), recipe)
    write_whole(analysed.drop("was_tagged"), shard / shards.ANALYSED)
    for name, table in rank_users(analysed, recipe).items():
        write_whole(table, shard / f"{name}.parquet")
    return int(analysed["was_tagged"].sum())


@task(cache_policy=NO_CACHE)
def store_tags(workspace: Workspace, plan: shards.Plan, recipe: Recipe) -> None:
    """Store the shards, and compute IDF and TF-IDF over everyone."""
    shards.store_shards(workspace, plan.shards, recipe)
