"""Plan, tag and store, without Prefect. A flow runs the same three steps as tasks."""

from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from pathlib import Path

from ..core.processes import ONE_THREAD, process_count, start_process
from ..core.shard_files import ANALYSED, read_tweets, write_whole
from ..workspace import Workspace
from .queries import plan_shards, store_shards
from .recipe import Recipe


def tag_shard(shard: Path, recipe: Recipe) -> int:
    """Clean and POS-tag a shard's tweets, and rank its users. Gives how many needed the tagger."""
    from .analyse import analyse
    from .shard import rank_users

    analysed = analyse(read_tweets(shard), recipe)
    write_whole(analysed.drop("was_tagged"), shard / ANALYSED)
    for name, table in rank_users(analysed, recipe).items():
        write_whole(table, shard / f"{name}.parquet")
    return int(analysed["was_tagged"].sum())


def tag_shards(shards: list[Path], recipe: Recipe) -> Iterator[int]:
    """Each `tag_shard`, as it ends. Unlike Python's own processes, loky's don't run `__main__`."""
    if (processes := min(process_count(recipe.settings), len(shards))) <= 1:
        yield from (tag_shard(shard, recipe) for shard in shards)
        return
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(processes, initializer=start_process, env=ONE_THREAD)
    try:
        futures = [pool.submit(tag_shard, shard, recipe) for shard in shards]
        yield from (future.result() for future in as_completed(futures))
    finally:
        pool.shutdown(kill_workers=True)


def retag(workspace: Workspace, recipe: Recipe, report: Callable[[int, int], None]) -> int:
    """Tag the users who need it. `report` hears how many shards have ended, of how many."""
    plan, tagged = plan_shards(workspace, recipe, process_count(recipe.settings)), 0
    report(0, len(plan.shards))
    for done, count in enumerate(tag_shards(plan.shards, recipe), 1):
        tagged += count
        report(done, len(plan.shards))
    if plan.is_needed:
        store_shards(workspace, plan.shards, recipe)
    return tagged
