"""Making sure that a run which was told to stop does stop."""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from prefect.exceptions import TerminationSignal

from ...tasks.core.lifetime import has_had


def raise_if_stopped() -> None:
    if has_had(signal.SIGTERM):
        raise TerminationSignal(signal.SIGTERM)
    if has_had(signal.SIGINT):
        raise KeyboardInterrupt


@contextmanager
def stoppable() -> Iterator[None]:
    """After SIGTERM the body ends in TerminationSignal, and after Ctrl-C in KeyboardInterrupt.

    DuckDB and Pydantic swap both for errors of their own, which a step may then even catch.
    """
    try:
        yield
    except Exception:
        raise_if_stopped()
        raise
    raise_if_stopped()


@contextmanager
def children_killed_on_stop() -> Iterator[None]:
    """If the body is stopped, the processes started in it do not finish their work."""
    others = multiprocessing.active_children()
    try:
        with stoppable():
            yield
    except TerminationSignal, KeyboardInterrupt:
        for child in set(multiprocessing.active_children()).difference(others):
            child.kill()
        raise
