"""Processes that start quickly, and never outlive their parent, even after `kill -9`."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable


def collect_seldom() -> None:
    """At its usual rate, the garbage collector takes a third of Prefect's and torch's imports."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # And half a second on the way out.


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
