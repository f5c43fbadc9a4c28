"""The web app. Every request runs on one thread, over one connection to the store.

A secret travels in a link's #fragment, which no server or proxy sees, and then in the
Authorization header. With no cookies, another site has nothing to borrow.
"""

import asyncio
import sqlite3
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...tasks.annotation.rules import Rules
from ...tasks.annotation.store import Store
from ...tasks.core.errors import UserError
from .owner_api import owner_api
from .worker_api import worker_api

ASSETS = Path(__file__).with_name("assets")
PAGES = {"/": "worker.html", "/study/{secret}": "worker.html", "/owner": "owner.html"}
LARGEST_BODY = 256 * 1024
HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


def refusal(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status)


def hardened(app: ASGIApp) -> ASGIApp:
    """`app` with our headers, and a limit on bodies that holds before any is read."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS]
            await send(message)

        headers = dict(scope["headers"])
        fits = int(headers.get(b"content-length", 0)) <= LARGEST_BODY
        if fits and b"transfer-encoding" not in headers:
            await app(scope, receive, send_with_headers)
        else:
            detail = f"A request needs a Content-Length of at most {LARGEST_BODY:,} bytes."
            await refusal(413, detail)(scope, receive, send_with_headers)

    return guard


def durable(app: ASGIApp, store: Store) -> ASGIApp:
    """`app`, replying only once what it wrote is on the disk. Other requests go on meanwhile."""
    sync = store.defer_syncing()

    async def synced(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_when_synced(message: Message) -> None:
            if message["type"] == "http.response.start" and scope["method"] == "POST":
                await asyncio.to_thread(sync)
            await send(message)

        await app(scope, receive, send_when_synced)

    return synced


async def explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, UserError):
        return refusal(400, str(error))
    if isinstance(error, RequestValidationError):
        return refusal(422, "The request is not in the form that this server takes.")
    return refusal(503, f"The server could not save that ({error}). Try again shortly.")


def page(name: str) -> Any:
    return lambda: FileResponse(ASSETS / name)


def create_app(store: Store, rules: Rules) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    for kind in (UserError, RequestValidationError, sqlite3.OperationalError):
        app.add_exception_handler(kind, explain)
    app.include_router(worker_api(store, rules), prefix="/api")
    app.include_router(owner_api(store, rules), prefix="/api/owner")
    for path, name in PAGES.items():
        app.get(path)(page(name))
    app.mount("/assets", StaticFiles(directory=ASSETS))
    return hardened(durable(app, store))
