"""What a worker can ask. No reply names an item, or holds an answer or a score."""

from collections.abc import Sequence
from sqlite3 import Row
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from ...tasks.annotation import hits, study, workers
from ...tasks.annotation.items import words_of
from ...tasks.annotation.rules import Rules
from ...tasks.annotation.store import Store
from ...tasks.spans.spans import Span
from .requests import UNKNOWN_LINK, Number, bearer, guide, require_secret


class Joining(BaseModel):
    participant: str
    from_prolific: bool = False


class Drafts(BaseModel):
    started: list[Number] = []  # HITs


class Submission(BaseModel):
    hit: Number
    answers: dict[int, list[Span]]  # by position in the HIT; spans count tokens


def next_step(store: Store, rules: Rules, worker: Row, started: Sequence[int]) -> dict[str, Any]:
    """A HIT; or that the worker is paused, has finished the study, or must wait."""
    goal = rules.study_hits if worker["participant"] else None
    told = {"done": worker["hits"], "goal": goal}
    finished = study.ending(rules, worker)
    if not finished and (hit := hits.next_hit(store, rules, worker["worker"], started)):
        items = hits.hit_items(store, hit)
        tweets = [{"position": item["position"], "words": words_of(item)} for item in items]
        return told | {"state": "hit", "hit": hit, "tweets": tweets}
    # A participant who has worked is never left without a code. Whom to pay is the owner's choice.
    if worker["participant"] and worker["hits"]:
        ending = study.finish(store, rules, worker)
        return told | {"state": "finished", "ending": ending} | study.way_back(store, rules, worker)
    return told | {"state": "paused" if worker["state"] == "paused" else "waiting"}


def worker_api(store: Store, rules: Rules) -> APIRouter:
    api = APIRouter()

    def caller(request: Request) -> Row:
        if not (worker := workers.by_secret(store, bearer(request))):
            raise HTTPException(401, UNKNOWN_LINK)
        return worker

    @api.post("/join")
    async def join(request: Request, joining: Joining) -> JSONResponse:
        require_secret(request, store.project["study_secret"])
        return JSONResponse({"secret": study.join(store, rules, **dict(joining))})

    @api.get("/guide")
    async def read_guide(request: Request) -> JSONResponse:
        caller(request)
        return JSONResponse(guide(rules))

    @api.post("/next")
    async def take_hit(request: Request, drafts: Drafts) -> JSONResponse:
        return JSONResponse(next_step(store, rules, caller(request), drafts.started))

    @api.post("/submit")
    async def submit(request: Request, submission: Submission) -> JSONResponse:
        worker = caller(request)["worker"]
        return JSONResponse({"saved": hits.submit(store, rules, worker, **dict(submission))})

    return api
