"""Local stand-ins for the three services, written from their specifications.

They speak real HTTP on loopback, check parameters as the services do, and fail on request.
"""

import json
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "AAAA-invented-token"
FIRST_ID = 1700000000000000001


def moment(number):
    at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
    return at.strftime("%Y-%m-%dT%H:%M:%S.000Z")


class Service:
    """`faults` maps a request's number, from 1, to an answer to give in place of the real one."""

    def __init__(self):
        self.accounts, self.posts, self.requests, self.faults = {}, {}, [], {}
        self.page_sizes = []
        self.clock = 0

    def join(self, id, handle, posts=0, **profile):
        self.accounts[id], self.posts[id] = {"handle": handle, **profile}, []
        self.post(id, posts)

    def post(self, id, count=1, **fields):
        for _ in range(count):
            self.clock += 1
            self.posts[id].insert(0, self.make_post(id, self.clock) | fields)

    def find(self, handle):
        named = (
            id for id, a in self.accounts.items() if handle.lower() in (id, a["handle"].lower())
        )
        return next(named, None)

    def take(self, items, size):
        """A page may be short, or even empty, and still have a next one."""
        page = items[: self.page_sizes.pop(0) if self.page_sizes else size]
        return page, len(page) < len(items)


class X(Service):
    def __init__(self):
        super().__init__()
        self.bill = 0  # In tenths of a cent.
        self.word, self.errors = "tweet", []

    def make_post(self, id, number):
        return {
            "id": str(FIRST_ID + number),
            "text": f"tweet {number}",
            "created_at": moment(number),
        }

    def user(self, id):
        account = self.accounts[id]
        return {
            "id": id,
            "username": account["handle"],
            "protected": account.get("protected", False),
        }

    def answer(self, path, query, headers):
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {"title": "Unauthorized", "detail": headers.get("Authorization")}
        if path != "/2/users/by":
            return self.timeline(path.split("/")[3], query)
        found = {name: self.find(name) for name in query["usernames"].split(",")}
        assert len(found) <= 100
        data = [self.user(id) for id in found.values() if id]
        errors = [
            {"value": name, "detail": f"Could not find user with usernames: [{name}]."}
            for name, id in found.items()
            if not id
        ]
        self.bill += 10 * len(data)
        return 200, {key: value for key, value in (("data", data), ("errors", errors)) if value}

    def timeline(self, id, query):
        size, expansions = int(query["max_results"]), query["expansions"].split(",")
        if not 5 <= size <= 100 or f"{self.word}.fields" not in query:
            return 400, {"title": "Invalid Request"}
        if self.accounts[id].get("protected"):
            return 200, {"errors": [{"title": "Authorization Error", "detail": "Not authorized."}]}
        since, start = (
            int(query.get("since_id", 0)),
            int(query.get("pagination_token", "9" * 19)[:19]),
        )
        posts = [post for post in self.posts[id] if since < int(post["id"]) <= start]
        page, more = self.take(posts, size)
        referred = [r["id"] for post in page for r in post.get(f"referenced_{self.word}s", [])]
        includes = {f"{self.word}s": [{"id": r, "text": "saw a sea slug"} for r in referred]}
        includes["users"] = [self.user(id)] if page and "author_id" in expansions else []
        self.bill += 5 * (len(page) + len(referred)) + 10 * len(includes["users"])
        meta = {"result_count": len(page)} | (
            {"next_token": posts[len(page)]["id"] + f"z{len(self.requests)}"} if more else {}
        )
        body = {"data": page, "includes": includes, "errors": self.errors} if page else {}
        return 200, body | {"meta": meta}


class Bluesky(Service):
    def view(self, did):
        account = self.accounts[did]
        return {"did": did, "handle": account["handle"], "labels": account.get("labels", [])}

    def make_post(self, did, number, **record):
        record = {"text": f"post {number}", "createdAt": moment(number)} | record
        post = {"uri": f"at://{did}/app.bsky.feed.post/k{number}", "author": self.view(did)}
        return {"post": post | {"record": record, "indexedAt": moment(number)}}

    def answer(self, path, query, headers):
        if not (did := self.find(query["actor"])):
            return 400, {"error": "InvalidRequest", "message": "Profile not found"}
        if path == "/xrpc/app.bsky.actor.getProfile":
            return 200, self.view(did)
        assert path == "/xrpc/app.bsky.feed.getAuthorFeed" and 1 <= int(query["limit"]) <= 100
        left = int(query.get("cursor", len(self.posts[did])))
        page, more = self.take(self.posts[did][len(self.posts[did]) - left :], int(query["limit"]))
        return 200, {"feed": page} | ({"cursor": str(left - len(page))} if more else {})


class Mastodon(Service):
    link_host = "elsewhere.invalid"

    def account(self, id):
        flags = {"indexable": True, "noindex": False} | self.accounts[id]
        return {"id": id, "username": flags.pop("handle"), **flags}

    def make_post(self, id, number):
        status = {"id": f"S{number:06}", "created_at": moment(number), "visibility": "public"}
        return status | {"content": f"<p>toot {number}</p>", "account": self.account(id)}

    def answer(self, path, query, headers):
        id, *rest = path.removeprefix("/api/v1/accounts/").split("/")
        if not (id := self.find(query["acct"] if id == "lookup" else id)):
            return 404, {"error": "Record not found"}
        if not rest:
            return 200, self.account(id)
        since, until = query.get("since_id", ""), query.get("max_id", "Z")
        statuses = [status for status in self.posts[id] if since < status["id"] < until]
        page = statuses[: min(int(query["limit"]), 40)]
        full = len(page) == int(query["limit"])
        link = full and f'<http://{self.link_host}{path}?max_id={page[-1]["id"]}>; rel="next"'
        return 200, page, {"Link": link} if full else {}


@contextmanager
def serving(service):
    """Serve on a free loopback port, and give its `host:port`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            query = dict(parse_qsl(url.query))
            service.requests.append((url.path, query, self.headers.get("Authorization")))
            fault = service.faults.get(len(service.requests))
            if fault in ("drop", "hang"):
                service.answer(url.path, query, self.headers)  # It is charged for all the same.
                return time.sleep(1 if fault == "hang" else 0)
            status, body, *headers = fault or service.answer(url.path, query, self.headers)
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **dict(*headers)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        service.host = f"127.0.0.1:{server.server_port}"
        try:
            yield service
        finally:
            server.shutdown()
