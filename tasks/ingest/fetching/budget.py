"""What X charges, and keeping under what the user allowed. Amounts are tenths of a cent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

import httpx

from .http import Answer
from .model import Stop

TWEET_PRICE = 5
USER_PRICE = 10
# The tweets that one refers to are billed too, and it can both reply and quote.
DEAREST_TWEET = 3 * TWEET_PRICE
SPENT = "the budget is spent"


def from_dollars(dollars: float | Decimal) -> int:
    return int(Decimal(str(dollars)) * 1000)


def in_dollars(amount: int) -> str:
    return f"${amount / 1000:,.{3 if amount % 10 else 2}f}"


def estimate(accounts: int, tweets: int) -> str:
    usual, most = (accounts * (USER_PRICE + tweets * p) for p in (TWEET_PRICE, DEAREST_TWEET))
    return (
        f"Estimated cost on X: {in_dollars(usual)} for {accounts:,} × {tweets:,} tweets, and at "
        f"most {in_dollars(most)} with the tweets that they repost, quote or answer."
    )


@dataclass
class Budget:
    left: int
    save: Callable[[int], None] = lambda left: None
    spent: int = 0

    @contextmanager
    def reserve(self, most: int, price: Callable[[Answer], int]) -> Iterator[list[Answer]]:
        """Take the most that a request can cost before it is sent, and settle up afterwards.

        If its answer is lost, or the process is killed, X may have charged: nothing comes back.
        """
        if most > self.left:
            raise Stop(SPENT)
        self._take(most)
        answers: list[Answer] = []
        try:
            yield answers
        except httpx.ConnectError, httpx.ConnectTimeout:
            self._take(-most)
            raise
        self._take(price(answers[0]) - most)

    def _take(self, amount: int) -> None:
        self.left -= amount
        self.spent += amount
        self.save(self.left)
