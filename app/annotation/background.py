"""Scoring and stocking, in a process of their own so that they never hold up a request."""

import multiprocessing
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from ...tasks.annotation.queries import compare_known
from ...tasks.annotation.referee import Referee
from ...tasks.annotation.rules import Rules
from ...tasks.annotation.stocking import is_empty, top_up
from ...tasks.annotation.store import Store, open_store
from ...tasks.core.errors import advice
from ...tasks.core.lifetime import exit_with_parent
from ...tasks.db.migrations import migrate
from ...tasks.forgetting.files import follow_store
from ...tasks.workspace import Workspace

SHORTEST_REST, LONGEST_REST, REST_AFTER_FAULT = 0.1, 2, 5  # seconds


def stock(workspace: Workspace, store: Store, rules: Rules, *, wait: bool = False) -> None:
    """What the page does for itself: take in imported gold, and draw the first round.

    Unless it is to `wait`, it raises `filelock.Timeout` while a flow has the workspace.
    """
    with FileLock(workspace.lock, blocking=wait):
        migrate(workspace)
        follow_store(workspace)
        compare_known(workspace, store)
        if is_empty(store):
            top_up(workspace, store, rules)


def follow(workspace: Workspace, rules: Rules) -> None:
    exit_with_parent()
    with open_store(workspace) as store:
        referee, stocked = Referee(store, rules), None
        while True:
            started = time.process_time()
            with surviving(), suppress(Timeout):
                referee.review()
                # Each run publishes under a new name, and may have brought gold or tweets.
                if (published := workspace.results.resolve()) != stocked:
                    stock(workspace, store, rules)
                    stocked = published
            # With many answers stored, this leaves most of the processor to the page.
            time.sleep(min(SHORTEST_REST + 4 * (time.process_time() - started), LONGEST_REST))


@contextmanager
def surviving() -> Iterator[None]:
    """A full disk or a busy store is reported, and tried again."""
    try:
        yield
    except Exception as error:
        if not (advice(error) or isinstance(error, sqlite3.OperationalError)):
            raise
        print(f"fieldmarks: {advice(error) or error}", file=sys.stderr)
        time.sleep(REST_AFTER_FAULT)


@contextmanager
def following(workspace: Workspace, rules: Rules) -> Iterator[Callable[[], None]]:
    """Run `follow` for the body. Gives a function that returns if it ever ends."""
    process = multiprocessing.get_context("spawn").Process(target=follow, args=(workspace, rules))
    process.start()
    try:
        yield process.join
    finally:
        process.kill()
        process.join()
