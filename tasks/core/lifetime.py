"""Processes that start quickly, and never outlive their parent, even after `kill -9`."""

import atexit
import gc
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker

GRACE = 5  # seconds that a run gets, after SIGTERM, to record its end
LOOK_EVERY = 0.2  # seconds
# Python writes each signal's number to the second. Nothing is ever taken out of the first.
HEARD, TOLD = socket.socketpair()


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


def has_had(number: int) -> bool:
    """Whether that signal has come since `exit_soon_after_sigterm`, whatever became of it."""
    try:
        return number in HEARD.recv(4096, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except BlockingIOError:
        return False


def exit_soon_after_sigterm() -> None:
    """Whatever handles SIGTERM gets GRACE seconds, even if a library is deaf to it.

    Prefect installs its own handler for every run, so this listens beside the handlers.
    """

    def watch() -> None:
        while not has_had(signal.SIGTERM):
            time.sleep(LOOK_EVERY)
        time.sleep(GRACE)
        os._exit(128 + signal.SIGTERM)

    TOLD.setblocking(False)
    signal.set_wakeup_fd(TOLD.fileno())
    threading.Thread(target=watch, daemon=True).start()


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
