"""Running one task for each shard."""

from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from prefect import Task
from prefect.futures import as_completed

from ...tasks.core.errors import UserError
from ...tasks.core.lifetime import ctrl_c_held
from ...tasks.core.settings import Settings
from .record import say
from .runners import shard_runner

ATTEMPTS = 3


def run_shards[Result](
    task: Task[..., Result],
    shards: list[Path],
    given: dict[str, Any],
    settings: Settings,
    when_done: Callable[[Path, int], None],
) -> list[Result]:
    """Each `task(shard, **given)`. `when_done` gets each shard, and how many have ended.

    A dead process breaks its pool, so a new one takes over.
    """
    if len(shards) == 1 and not settings.dask_scheduler:
        # A new process would only add seconds of imports, and a thread can't be interrupted.
        result = task(shard=shards[0], **given)
        when_done(shards[0], 1)
        return [result]
    results: dict[Path, Result] = {}
    for _ in range(ATTEMPTS):
        if not (due := [shard for shard in shards if shard not in results]):
            break
        try:
            with shard_runner(settings, len(shards)) as runner:
                with ctrl_c_held():
                    futures = {runner.submit(task, {"shard": s, **given}): s for s in due}
                for future in as_completed(list(futures)):
                    results[futures[future]] = future.result()
                    when_done(futures[future], len(results))
        except BrokenProcessPool:
            say("A shard process died; carrying on with new ones")
    if len(results) < len(shards):
        raise UserError(
            "Shard processes keep dying, most likely for lack of memory. Lower `processes` or "
            "raise `shards` in settings.toml, and run again."
        )
    return [results[shard] for shard in shards]
