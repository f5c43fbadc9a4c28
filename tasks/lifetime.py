"""Processes that start quickly, and never outlive their parent, even after `kill -9`."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker


def collect_seldom() -> None:
    """At its usual rate, the garbage collector takes a third of Prefect's and torch's imports."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # And half a second on the way out.


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Children started in the body never see Ctrl-C, even while they are still importing."""
    resource_tracker.ensure_running()  # Starting it would undo the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def exit_with_parent(last_act: Callable[[], None] = lambda: None) -> None:
    """Call in a multiprocessing child. Ctrl-C is left to the parent, which stops its children."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        last_act()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
