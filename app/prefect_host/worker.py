"""A Prefect process worker in a child process."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ...tasks.lifetime import exit_with_parent


def run_worker(pool: str) -> None:
    # The runs that the worker starts join its process group, so that one signal ends them all.
    os.setpgid(0, 0)
    exit_with_parent(lambda: os.killpg(0, signal.SIGKILL))
    os.environ["PREFECT_WORKER_QUERY_SECONDS"] = "2"

    from prefect.workers.process import ProcessWorker

    # One run at a time: the rest wait on the server, in the order in which they were due.
    worker = ProcessWorker(work_pool_name=pool, name=pool, limit=1, prefetch_seconds=2)
    asyncio.run(worker.start(printer=lambda *_: None))


@contextmanager
def worker_process(pool: str) -> Iterator[multiprocessing.process.BaseProcess]:
    """Work for the body. A run still going at the end is killed, which loses nothing."""
    worker = multiprocessing.get_context("spawn").Process(target=run_worker, args=(pool,))
    worker.start()
    try:
        yield worker
    finally:
        assert worker.pid
        with suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)
        worker.kill()
        worker.join()
