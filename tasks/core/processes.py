"""How many processes share out the shards, and how each starts."""

import os

from .lifetime import collect_seldom, exit_with_parent
from .settings import Settings

MOST_PROCESSES = 8
# Each process needs about a gigabyte, and the flow and the rest of the machine need theirs.
MEMORY_PER_PROCESS = 1_900_000_000
# A process a core already fills the machine; threads on top would only contend.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"], "1")


def process_count(settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    room = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // MEMORY_PER_PROCESS
    return settings.processes or min(cores or 1, room or 1, MOST_PROCESSES)


def start_process() -> None:
    exit_with_parent()
    collect_seldom()
