"""Timing real commands, with the memory of all their processes."""

import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from threading import Thread

import psutil

from tests.serving import FIELDMARKS

Timing = tuple[str, str, float]  # A feature, an interface and seconds.


@dataclass(frozen=True)
class Cost:
    """`said` has each line of progress, with the seconds after which it came."""

    seconds: float
    gigabytes: float
    said: list[tuple[float, str]]

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def memory(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total


def timed(*command: object) -> Cost:
    """Wall time, and the peak of the summed resident memory."""
    start, peak, said = time.perf_counter(), 0, []
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )

    def listen() -> None:
        said.extend((time.perf_counter() - start, line) for line in process.stderr)

    (listener := Thread(target=listen)).start()
    while listener.is_alive():
        peak = max(peak, memory(process))
        listener.join(0.25)
    if process.wait():
        raise RuntimeError("".join(line for _, line in said))
    return Cost(time.perf_counter() - start, peak / 1e9, said)


def fieldmarks(workspace: Path, *arguments: object) -> Cost:
    return timed(FIELDMARKS, "--workspace", workspace, *arguments)


def stopwatch() -> Callable[[], float]:
    """Each call of the result gives the seconds since the one before it."""
    marks = [time.perf_counter()]

    def lap() -> float:
        marks.append(time.perf_counter())
        return marks[-1] - marks[-2]

    return lap


def typical(lap: Callable[[], float]) -> float:
    """The median of five laps, or the first alone if it is long."""
    first = lap()
    return first if first > 10 else median([first, *(lap() for _ in range(4))])


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder
