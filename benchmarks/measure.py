"""Timing the real command, with the memory of all its processes."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import psutil

FIELDMARKS = str(Path(sys.executable).with_name("fieldmarks"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def memory(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total


def timed(*command: object, echo: bool = False) -> Cost:
    """Wall time, and the peak of the summed resident memory. `echo` prints timed progress."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    said = []

    def listen() -> None:
        for line in process.stderr:
            said.append(line)
            if echo:
                print(f"  {time.perf_counter() - start:6.1f} s  {line}", end="", flush=True)

    (listener := Thread(target=listen)).start()
    while listener.is_alive():
        peak = max(peak, memory(process))
        listener.join(0.25)
    if process.wait():
        raise RuntimeError("".join(said))
    return Cost(time.perf_counter() - start, peak / 1e9)


def fieldmarks(workspace: Path, *arguments: object, echo: bool = False) -> Cost:
    return timed(FIELDMARKS, "--workspace", workspace, *arguments, echo=echo)


@contextmanager
def serving(workspace: Path) -> Iterator[str]:
    """Run `fieldmarks serve` for the body. Gives its address."""
    command = [FIELDMARKS, "serve", "--workspace", str(workspace), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(m for line in process.stdout if (m := re.search(r"http://\S+", line)))
            time.sleep(5)  # Let the worker finish starting.
            yield address[0]
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
