"""Asking one host for JSON, patiently but never for ever."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import httpx
from dateutil.parser import parse

from ..readers import limits
from .model import Problem, Stop

TIMEOUT_SECONDS = 30.0
ATTEMPTS = 4
FIRST_PAUSE_SECONDS = 1.0  # Doubles with each attempt.
LONGEST_WAIT_SECONDS = 16 * 60  # X's windows last 15 minutes.
FAILURES_IN_A_ROW = 3  # After so many requests fail outright, the host counts as down.
RESET_HEADERS = ("retry-after", "x-rate-limit-reset", "x-ratelimit-reset", "ratelimit-reset")


@dataclass
class Answer:
    status: int
    body: Any  # None if it is not JSON.
    response: httpx.Response

    def explanation(self) -> str:
        body = self.body if isinstance(self.body, dict) else {}
        said = next((body[k] for k in ("detail", "message", "error", "title") if body.get(k)), "")
        return f"HTTP {self.status}" + (f": {str(said)[:200]}" if said else "")


# Wraps each attempt, and is given its answer if one comes. X's budget is kept this way.
Meter = Callable[[], AbstractContextManager[list[Answer]]]


class Host:
    """The token is sent here and nowhere else: paths are ours, and redirects are not followed."""

    def __init__(self, url: str, token: str | None, say: Callable[[str], None]) -> None:
        if token and not re.fullmatch(r"[!-~]+", token):
            raise Stop("the token has spaces or unusual characters in it. Copy it again")
        headers = {"User-Agent": f"fieldmarks/{version('fieldmarks')}"}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        self.client = httpx.Client(base_url=url, headers=headers, timeout=TIMEOUT_SECONDS)
        self.name, self.token, self.say = self.client.base_url.host, token, say
        self.failures = 0

    def get(self, path: str, params: dict[str, Any], meter: Meter | None = None) -> Answer:
        """The first answer that is not a rate limit or a passing fault."""
        if self.failures >= FAILURES_IN_A_ROW:
            raise Problem(f"{self.name} is not answering")
        params = {name: value for name, value in params.items() if value is not None}
        for attempt in range(1, ATTEMPTS + 1):
            pause = FIRST_PAUSE_SECONDS * 2 ** (attempt - 1)
            try:
                with meter() if meter else nullcontext([]) as answers:
                    answers.append(answer := self._ask(path, params))
            except httpx.HTTPError as error:
                fault = f"no answer ({type(error).__name__})"
            else:
                if answer.status < 500 and answer.status not in (408, 429):
                    self.failures = 0
                    return answer
                fault = answer.explanation()
                pause = self._wait_asked(answer, pause)
            if attempt < ATTEMPTS:
                time.sleep(pause)
        self.failures += 1
        raise Problem(f"{self.name} failed {ATTEMPTS} times, last with {fault}")

    def _ask(self, path: str, params: dict[str, Any]) -> Answer:
        with self.client.stream("GET", path, params=params) as response:
            content = b"".join(_bounded(response))
        if self.token:
            content = content.replace(self.token.encode(), b"[token]")  # Errors may quote it.
        try:
            return Answer(response.status_code, json.loads(content), response)
        except ValueError, RecursionError:
            if response.is_success:
                raise httpx.DecodingError("not JSON") from None
            return Answer(response.status_code, None, response)

    def _wait_asked(self, answer: Answer, least: float) -> float:
        # The reset time of a rate limit comes with every answer, and matters only with a 429.
        names = RESET_HEADERS if answer.status == 429 else RESET_HEADERS[:1]
        wait = max(least, seconds_until(answer.response.headers, names))
        if wait > LONGEST_WAIT_SECONDS:
            self.failures = FAILURES_IN_A_ROW
            raise Problem(f"{self.name} asks for a wait of {wait / 60:,.0f} minutes. Try later")
        if wait > 10:
            self.say(f"Waiting {wait:,.0f} seconds, as {self.name} asks")
        return wait


def _bounded(response: httpx.Response) -> Iterator[bytes]:
    """httpx times each read, so an answer that trickles needs a deadline of its own."""
    deadline, size = time.monotonic() + 2 * TIMEOUT_SECONDS, 0
    for chunk in response.iter_bytes():
        size += len(chunk)
        if size > limits.RECORD_BYTES:
            raise Problem(f"an answer is over {limits.RECORD_BYTES // limits.MB} MB")
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("too slow")
        yield chunk


def seconds_until(headers: httpx.Headers, names: tuple[str, ...]) -> float:
    """Servers give a number of seconds, a Unix time or a date."""
    for value in filter(None, map(headers.get, names)):
        with suppress(ValueError, OverflowError):
            moment = float(value) if value.replace(".", "").isdigit() else parse(value).timestamp()
            return moment - time.time() if moment > 1e9 else moment
    return 0


def body_of(answer: Answer) -> Any:
    """A good answer's JSON. Any other is a problem for the account."""
    if answer.status == 200:
        return answer.body
    if answer.response.is_redirect:
        target = answer.response.headers.get("location", "")[:100]
        raise Problem(f"the server redirects to {target}, which was not asked for")
    if answer.status in (404, 410):
        raise Problem("there is no such account" if answer.status == 404 else "the account is gone")
    raise Problem(f"the service refused ({answer.explanation()})")
