"""Mastodon and servers that share its API. Each account is read from its own server."""

import re
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from typing import Any
from urllib.parse import quote

import httpx

from .http import Answer, Host, body_of
from .model import Account, OptedOut, Page, Problem, find_each, kind_of, read_items, utc

LARGEST_PAGE = 40
LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1)(?::\d+)?")


def secret_name(server: str) -> str:
    """Hyphens are doubled, so that a.b-c.org and a-b.c.org cannot share a token."""
    return "mastodon-token-" + re.sub("[.:]", "-", server.replace("-", "--"))


class Mastodon:
    platform = "mastodon"

    def __init__(self, secret: Callable[[str], str | None], say: Callable[[str], None]) -> None:
        self.secret, self.say = secret, say
        self.hosts: dict[str, Host] = {}

    def find(self, handles: list[str]) -> Iterator[tuple[str, Account | Problem]]:
        def look_up(handle: str) -> Account:
            name, server = handle.lower().split("@")
            return _account(self._get(server, "lookup", {"acct": name}).body, server)

        return find_each(handles, look_up)

    def recheck(self, account: Account) -> Account:
        server, path = _place(account)
        return _account(self._get(server, path, {}).body, server)

    def page(self, account: Account, since: str | None, cursor: str | None, size: int) -> Page:
        server, path = _place(account)
        params = {"limit": min(size, LARGEST_PAGE), "since_id": since, "max_id": cursor}
        answer = self._get(server, f"{path}/statuses", params)
        statuses = list(answer.body)
        tweets, problems = read_items(statuses, account, lambda status: _tweet(status, server))
        # Only the link's cursor is used: its host is the server's to choose, and might be any.
        link = answer.response.links.get("next", {}).get("url", "")
        cursor = httpx.URL(link).params.get("max_id")
        return Page(
            tweets, len(statuses), statuses[0]["id"] if statuses else None, cursor, problems
        )

    def _get(self, server: str, path: str, params: dict[str, Any]) -> Answer:
        if server not in self.hosts:
            scheme = "http" if LOOPBACK.fullmatch(server) else "https"
            token = self.secret(secret_name(server))
            self.hosts[server] = Host(f"{scheme}://{server}", token, self.say)
        answer = self.hosts[server].get(f"/api/v1/accounts/{path}", params)
        if answer.status == 401:
            raise Problem(f"{server} wants a valid token, in the Secret {secret_name(server)}")
        body_of(answer)
        return answer


def _place(account: Account) -> tuple[str, str]:
    """The account's server, and its id there as part of a path."""
    server, _, number = account.user_id.removeprefix("mastodon:").partition("/")
    return server, quote(number, safe="")


def _account(profile: dict[str, Any], server: str) -> Account:
    user_id = f"mastodon:{server}/{profile['id']}"
    if flag := _opt_out(profile):
        raise OptedOut(user_id, flag)
    if profile.get("suspended"):
        raise Problem("the account is suspended")
    return Account(user_id, f"{profile['username']}@{server}")


def _opt_out(profile: dict[str, Any]) -> str | None:
    """Older servers have neither flag."""
    if profile.get("noindex"):
        return "noindex"
    return "not indexable" if profile.get("indexable") is False else None


def _tweet(status: dict[str, Any], server: str) -> dict[str, Any] | None:
    shown = status.get("reblog") or status
    # Consent to indexing covers public posts only, and a token may reveal private ones.
    if {status["visibility"], shown["visibility"]} != {"public"} or _opt_out(shown["account"]):
        return None
    parts = [shown.get("spoiler_text"), plain_text(shown["content"])]
    return {
        "tweet_id": f"mastodon:{server}/{status['id']}",
        "created_at": utc(status["created_at"]),
        "kind": kind_of(
            repost=status.get("reblog"), reply=shown.get("in_reply_to_id"), quote=shown.get("quote")
        ),
        "text": "\n\n".join(filter(None, parts)),
    }


def plain_text(html: str) -> str:
    """Breaks are kept, and the spans into which a link is cut are joined."""
    reader = _TextReader()
    reader.feed(html)
    reader.close()
    return "".join(reader.parts).strip()


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts += ["\n"] if tag == "br" else []

    def handle_endtag(self, tag: str) -> None:
        self.parts.append({"p": "\n\n", "blockquote": "\n", "pre": "\n", "li": "\n"}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.parts.append(data)
