"""Repeating a request that lost a race for Prefect's SQLite file."""

import asyncio
from collections.abc import Awaitable, Callable

from .guard import App, Message, Send

PAUSES = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)


def retrying(app: App) -> App:
    """`app`, asked again when it answers 503, which it does only after rolling back.

    Prefect leaves that to its clients, but its UI does not retry: a run that someone triggers while
    the scheduler is writing would be lost.
    """

    async def retry(scope: Message, receive: Callable[[], Awaitable[Message]], send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        body = [await receive()]
        while body[-1].get("more_body"):
            body.append(await receive())
        unread: list[Message] = []
        is_refused = False

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_unless_refused(message: Message) -> None:
            nonlocal is_refused
            is_refused = is_refused or message.get("status") == 503
            if not is_refused:
                await send(message)

        for pause in PAUSES:
            unread, is_refused = body[::-1], False
            try:
                await app(dict(scope), replay, send_unless_refused)
            except Exception:
                # Starlette raises an error again once it has answered it.
                if not is_refused:
                    raise
            if not is_refused:
                return None
            await asyncio.sleep(pause)
        unread = body[::-1]
        return await app(scope, replay, send)

    return retry
