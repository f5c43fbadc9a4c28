"""What the owner can ask, with the owner's secret."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from ...tasks.annotation import items, overview, workers
from ...tasks.annotation.rules import Rules
from ...tasks.annotation.store import Store
from ...tasks.spans.spans import Span
from .requests import Number, guide, require_secret


class OwnersAnswer(BaseModel):
    kind: items.Kind  # as the button said: the tweet may have moved on since the page was drawn
    spans: list[Span] | None  # None removes the answer


def owner_api(store: Store, rules: Rules) -> APIRouter:
    async def require_owner(request: Request) -> None:
        require_secret(request, store.project["owner_secret"])

    api = APIRouter(dependencies=[Depends(require_owner)])

    @api.get("/guide")
    async def read_guide() -> JSONResponse:
        return JSONResponse(guide(rules))

    @api.get("/progress")
    async def progress() -> JSONResponse:
        return JSONResponse(overview.progress(store, rules))

    @api.post("/workers")
    async def invite(name: Annotated[str, Body(embed=True)]) -> JSONResponse:
        return JSONResponse(dict(workers.invite_new(store, name)))

    @api.post("/workers/{worker}")
    async def pause(worker: Number, paused: Annotated[bool, Body(embed=True)]) -> JSONResponse:
        change = ("paused", "Paused by you") if paused else ("cleared", "")
        with store.writing():
            workers.set_state(store, worker, *change)
        return JSONResponse({"saved": True})

    @api.get("/items")
    async def list_items(state: items.State, before: Number | None = None) -> JSONResponse:
        return JSONResponse(overview.items_in(store, state, before))

    @api.post("/items/{item}")
    async def answer(item: Number, answer: OwnersAnswer) -> JSONResponse:
        items.set_known(store, rules, item, answer.spans, answer.kind)
        return JSONResponse({"saved": True})

    return api
