"""Where shard tasks run: in local processes, or on a Dask cluster."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from prefect.task_runners import ProcessPoolTaskRunner, TaskRunner

from ...tasks.core.errors import UserError
from ...tasks.core.processes import ONE_THREAD, process_count, start_process
from ...tasks.core.settings import Settings
from .record import say
from .stopping import children_killed_on_stop


@contextmanager
def inherited(variables: dict[str, str]) -> Iterator[None]:
    """Set those of `variables` that the user hasn't, for the children started in the body."""
    added = variables.keys() - os.environ.keys()
    os.environ.update({name: variables[name] for name in added})
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]


def dask_runner(address: str) -> TaskRunner[Any]:
    try:
        from prefect_dask import DaskTaskRunner
    except ImportError as error:
        raise UserError('dask_scheduler needs the `dask` extra: pip install ".[dask]"') from error
    return DaskTaskRunner(address=address, client_kwargs={"timeout": 15})


@contextmanager
def shard_runner(settings: Settings, shards: int) -> Iterator[TaskRunner[Any]]:
    with ExitStack() as stack:
        if not settings.dask_scheduler:
            stack.enter_context(inherited(ONE_THREAD))
            workers = min(process_count(settings), shards)
            # Leaving a pool waits for the shards under way, which may take minutes.
            pool = ProcessPoolTaskRunner(workers, initializer=start_process)
            with pool, children_killed_on_stop():
                yield pool
            return
        try:
            runner = stack.enter_context(dask_runner(settings.dask_scheduler))
            client = runner.client  # type: ignore[attr-defined]
        except (OSError, ValueError) as error:
            raise UserError(
                f"No Dask scheduler answers at {settings.dask_scheduler}. Start it, or clear "
                "dask_scheduler in settings.toml to work on this machine."
            ) from error
        if not client.nthreads():
            say(f"Waiting for a worker to join the Dask cluster at {settings.dask_scheduler}")
            client.wait_for_workers(1)
        yield runner
