"""Keeping the page's queue stocked from the workspace's tweets."""

from collections.abc import Callable, Sequence

from filelock import FileLock

from ..ner.spans import Floats
from ..ner.tokens import tokenise
from ..warehouse import annotation as warehouse
from ..warehouse.forget_files import follow_store
from ..warehouse.migrations import migrate
from ..workspace import Workspace
from .items import count_states, enqueue
from .rules import Rules
from .selection import Tokens, choose
from .store import Store

Marginals = Callable[[Sequence[Tokens]], list[Floats]]


def is_empty(store: Store) -> bool:
    """Whether it has no tweets for workers, finished or not. Gold alone makes no HIT."""
    return not store.row("SELECT 1 FROM items WHERE state != 'gold' AND NOT only_gold LIMIT 1")


def room(store: Store, rules: Rules) -> int:
    """How many tweets would fill the queue, within the label budget."""
    left = rules.label_budget - store.project["queued"]
    return max(min(rules.round_size - count_states(store)["open"], left), 0)


def top_up(workspace: Workspace, store: Store, rules: Rules, read: Marginals | None = None) -> int:
    """Fill the queue by a recogniser's doubts, or at random, and count what was added."""
    taken = {*store.column("SELECT text FROM items"), *warehouse.labelled_texts(workspace)}
    pool = warehouse.candidates(workspace, taken, seed=len(taken))
    tweets = [tokenise(tweet.text) for tweet in pool]
    marginals = read(tweets) if read and pool else None
    chosen = choose(tweets, marginals, map(tokenise, taken), room(store, rules))
    return enqueue(store, [pool[number] for number in chosen])


def stock(workspace: Workspace, store: Store, rules: Rules, *, wait: bool = False) -> None:
    """What the page does for itself: take in imported gold, and draw the first round.

    Unless it is to `wait`, it raises `filelock.Timeout` while a flow has the workspace.
    """
    with FileLock(workspace.lock, blocking=wait):
        migrate(workspace)
        follow_store(workspace)
        warehouse.compare_known(workspace, store)
        if is_empty(store):
            top_up(workspace, store, rules)
