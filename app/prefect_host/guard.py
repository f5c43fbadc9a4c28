"""Keeping other web pages away from a loopback server."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

Message = MutableMapping[str, Any]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Callable[[], Awaitable[Message]], Send], Awaitable[None]]

LOOPBACK_NAMES = {"127.0.0.1", "localhost"}


def is_own_request(headers: dict[str, str]) -> bool:
    """A browser names the calling page in Origin, and a rebound domain name in Host."""
    host = headers.get("host", "")
    own_origin = f"http://{host}"
    return host.split(":")[0] in LOOPBACK_NAMES and headers.get("origin", own_origin) == own_origin


def guarded(app: App) -> App:
    """`app`, refusing other pages' requests and sockets, and never shown in their frames."""

    async def guard(scope: Message, receive: Callable[[], Awaitable[Message]], send: Send) -> None:
        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), (b"x-frame-options", b"DENY")]
            await send(message)

        headers = {k.decode("latin-1"): v.decode("latin-1") for k, v in scope.get("headers", [])}
        if scope["type"] == "lifespan" or is_own_request(headers):
            await app(scope, receive, send_unframed)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await send({"type": "http.response.start", "status": 403, "headers": []})
            await send({"type": "http.response.body", "body": b"Only this server's own pages."})

    return guard
