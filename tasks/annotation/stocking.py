"""Keeping the page's queue stocked from the workspace's tweets."""

from collections.abc import Callable, Sequence

from ..spans.spans import Floats
from ..spans.tokens import tokenise
from ..workspace import Workspace
from . import queries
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
    taken = {*store.column("SELECT text FROM items"), *queries.labelled_texts(workspace)}
    pool = queries.candidates(workspace, taken, seed=len(taken))
    tweets = [tokenise(tweet.text) for tweet in pool]
    marginals = read(tweets) if read and pool else None
    chosen = choose(tweets, marginals, map(tokenise, taken), room(store, rules))
    return enqueue(store, [pool[number] for number in chosen])
