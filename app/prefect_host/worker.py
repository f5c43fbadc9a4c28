"""A Prefect process worker in a child process."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ...tasks.core.lifetime import GRACE, collect_seldom, ctrl_c_held, exit_with_parent


def run_worker(pool: str) -> None:
    # The runs that the worker starts join its process group, so that one signal ends them all.
    os.setpgid(0, 0)
    exit_with_parent(lambda: os.killpg(0, signal.SIGTERM))
    collect_seldom()
    os.environ["PREFECT_WORKER_QUERY_SECONDS"] = "2"

    from prefect.workers.process import ProcessWorker

    # One run at a time: the rest wait on the server, in the order in which they were due.
    worker = ProcessWorker(work_pool_name=pool, name=pool, limit=1, prefetch_seconds=2)
    asyncio.run(worker.start(printer=lambda *_: None))


def signal_group(group: int, number: int) -> bool:
    """Whether any process was left to signal."""
    try:
        os.killpg(group, number)
    except ProcessLookupError, PermissionError:  # macOS gives the second if all are zombies.
        return False
    return True


def stop_worker(worker: multiprocessing.process.BaseProcess) -> None:
    """End the worker at once, and its run as soon as that has recorded its end."""
    assert worker.pid
    worker.kill()
    worker.join()
    deadline = time.monotonic() + GRACE
    signal_group(worker.pid, signal.SIGTERM)
    while signal_group(worker.pid, 0) and time.monotonic() < deadline:
        time.sleep(0.05)
    signal_group(worker.pid, signal.SIGKILL)


@contextmanager
def worker_process(pool: str) -> Iterator[multiprocessing.process.BaseProcess]:
    """Work for the body. A run still going at the end is stopped, which loses nothing."""
    worker = multiprocessing.get_context("spawn").Process(target=run_worker, args=(pool,))
    with ctrl_c_held():
        worker.start()
    try:
        yield worker
    finally:
        stop_worker(worker)
