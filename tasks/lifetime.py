"""Processes that start quickly, and never outlive their parent, even after `kill -9`."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker

GRACE = 5  # seconds that a run gets, after SIGTERM, to record its end
# Set on Ctrl-C or SIGTERM. The exception can't tell: DuckDB and Pydantic swap it for their own.
TOLD_TO_STOP = threading.Event()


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


def exit_soon_after_sigterm() -> None:
    """Whatever handles SIGTERM gets GRACE seconds, even if a library is deaf to it.

    Prefect installs its own handler for every run, so this listens beside the handlers.
    """
    heard, told = os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told)

    def watch() -> None:
        while signal.SIGTERM not in os.read(heard, 1):
            pass
        TOLD_TO_STOP.set()
        time.sleep(GRACE)
        os._exit(128 + signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def children_killed_on_stop() -> Iterator[None]:
    """If Ctrl-C or SIGTERM ends the body, the children started in it do not finish their work."""
    others = multiprocessing.active_children()
    try:
        yield
    except BaseException as error:
        if TOLD_TO_STOP.is_set() or not isinstance(error, Exception):
            for child in set(multiprocessing.active_children()).difference(others):
                child.kill()
        raise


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
