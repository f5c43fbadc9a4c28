"""X API v2."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from ..options import ImportOptions
from ..readers.formats import API_V2
from ..readers.json_records import read_json
from ..readers.json_text import Records, as_line
from ..readers.tidy import tidy
from .budget import DEAREST_TWEET, SPENT, TWEET_PRICE, USER_PRICE, Budget
from .http import Answer, Host, body_of
from .model import Account, Page, Problem, Stop, expected_form, now

SECRET = "x-token"
# Not a flow parameter: whoever fills in a form must not be able to send the token elsewhere.
ADDRESS_VARIABLE = "FIELDMARKS_X_API"
SMALLEST_PAGE, LARGEST_PAGE, LARGEST_LOOKUP = 5, 100, 100
# X's guides say "tweet" and its specification "post". The second is tried if the first is refused.
VOCABULARIES = (
    ("tweet.fields", "created_at,author_id,note_tweet,referenced_tweets", "referenced_tweets.id"),
    ("post.fields", "created_at,note_post", "referenced_posts"),
)
OUT_OF_CREDIT = re.compile("usage-capped|credits-?depleted|spend-?cap", re.IGNORECASE)


class X:
    platform = "x"

    def __init__(
        self, token: str | None, budget: Budget, wanted: int, say: Callable[[str], None]
    ) -> None:
        if not token:
            raise Stop(f"it needs a bearer token: set FIELDMARKS_X_TOKEN or the Secret {SECRET}")
        self.host = Host(os.environ.get(ADDRESS_VARIABLE) or "https://api.x.com", token, say)
        self.budget, self.wanted = budget, wanted
        self.vocabularies = list(VOCABULARIES)

    def find(self, handles: list[str]) -> Iterator[tuple[str, Account | Problem]]:
        while handles:
            # Look-ups cost too, so only accounts that the budget can then fetch are looked up.
            affordable = self.budget.left // (USER_PRICE + self.wanted * TWEET_PRICE)
            size = min(max(affordable, 1), LARGEST_LOOKUP)
            some, handles = handles[:size], handles[size:]
            if self.budget.left < USER_PRICE + SMALLEST_PAGE * DEAREST_TWEET:
                raise Stop(SPENT)
            try:
                with expected_form():
                    found = self._look_up(some)
            except Problem as problem:
                found = dict.fromkeys(some, problem)
            yield from found.items()

    def _look_up(self, handles: list[str]) -> dict[str, Account | Problem]:
        params = {"usernames": ",".join(handles), "user.fields": "protected"}
        body = body_of(self._get("/2/users/by", params, USER_PRICE * len(handles), USER_PRICE))
        found: dict[str, Account | Problem] = {
            str(error.get("value")).lower(): Problem(_described(error))
            for error in body.get("errors", [])
        }
        for user in body.get("data", []):
            account = Account(str(int(user["id"])), user["username"])
            private = Problem("its tweets are protected")
            found[account.handle.lower()] = private if user.get("protected") else account
        missing = Problem("there is no such account")
        return {handle: found.get(handle.lower(), missing) for handle in handles}

    def recheck(self, account: Account) -> Account:
        """A look-up would cost a cent a day. A new handle comes with the next new tweet."""
        return account

    def page(self, account: Account, since: str | None, cursor: str | None, size: int) -> Page:
        body = body_of(self._timeline(account, since, cursor, size))
        problems = [_described(error) for error in body.get("errors", [])]
        if problems and "data" not in body and "meta" not in body:
            raise Problem(problems[0])
        for user in body.get("includes", {}).get("users", []):
            if user["id"] == account.user_id:
                account.handle, account.seen_at = user["username"], now()
        items = [{"author_id": account.user_id} | item for item in body.get("data", [])]
        records = Records([as_line(body | {"data": items})], [1])
        batches = [tidy(b, lambda: "auto") for b in read_json([records], ImportOptions(), API_V2)]
        return Page(
            pl.concat(batch.rows for batch in batches),
            size=len(items),
            newest=max((item["id"] for item in items), key=int, default=None),
            cursor=body.get("meta", {}).get("next_token"),
            problems=problems
            + [f"a tweet is left out: {r}" for b in batches for _, r in b.unreadable],
            superseded=[id for batch in batches for id in batch.superseded],
        )

    def _timeline(
        self, account: Account, since: str | None, cursor: str | None, size: int
    ) -> Answer:
        author_price = USER_PRICE if since else 0
        affordable = (self.budget.left - author_price) // DEAREST_TWEET
        size = max(SMALLEST_PAGE, min(size, affordable, LARGEST_PAGE))
        for vocabulary in list(self.vocabularies):
            parameter, fields, references = vocabulary
            params = {
                "max_results": size,
                "since_id": since,
                "pagination_token": cursor,
                parameter: fields,
                "expansions": references + (",author_id" if since else ""),
            }
            most = size * DEAREST_TWEET + author_price
            answer = self._get(f"/2/users/{account.user_id}/tweets", params, most, TWEET_PRICE)
            if answer.status != 400:
                self.vocabularies = [vocabulary]
                break
        return answer

    def _get(self, path: str, params: dict[str, Any], most: int, item_price: int) -> Answer:
        @contextmanager
        def meter() -> Iterator[list[Answer]]:
            with self.budget.reserve(most, lambda answer: _price(answer, item_price)) as answers:
                yield answers
            _stop_if_hopeless(answers[0])

        return self.host.get(path, params, meter)


def _price(answer: Answer, item_price: int) -> int:
    """X's discounts, for a repeat on the same day or one's own tweets, are not counted on."""
    if answer.status != 200:
        return 0
    included = answer.body.get("includes", {})
    tweets = len(included.get("tweets", [])) + len(included.get("posts", []))
    users = len(included.get("users", []))
    return item_price * len(answer.body.get("data", [])) + TWEET_PRICE * tweets + USER_PRICE * users


def _stop_if_hopeless(answer: Answer) -> None:
    if answer.status == 401:
        raise Stop("X refused the token (HTTP 401). Check it in X's developer console")
    if answer.status == 402 or (answer.status >= 400 and OUT_OF_CREDIT.search(str(answer.body))):
        raise Stop(f"X's credit or spending cap is used up ({answer.explanation()})")


def _described(error: dict[str, Any]) -> str:
    return str(error.get("detail") or error.get("title") or error.get("message"))[:200].rstrip(".")
