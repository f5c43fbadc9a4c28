"""What a worker can ask. No reply names an item, or holds an answer or a score."""

from sqlite3 import Row
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from ...tasks.annotation import hits, workers
from ...tasks.annotation.items import words_of
from ...tasks.annotation.rules import Rules
from ...tasks.annotation.store import Store
from ...tasks.ner.spans import Span
from .requests import UNKNOWN_LINK, Number, bearer, guide, require_secret


class Submission(BaseModel):
    hit: Number
    answers: dict[int, list[Span]]  # by position in the HIT; spans count tokens


def next_step(store: Store, rules: Rules, worker: Row) -> dict[str, Any]:
    """A HIT; or that the worker is paused, has finished the study, or must wait."""
    goal = rules.study_hits if worker["participant"] else None
    told = {"done": worker["hits"], "goal": goal}
    finished = goal and worker["hits"] >= goal
    if not finished and (hit := hits.next_hit(store, rules, worker["worker"])):
        items = hits.hit_items(store, hit)
        tweets = [{"position": item["position"], "words": words_of(item)} for item in items]
        return told | {"state": "hit", "hit": hit, "tweets": tweets}
    # A participant who has worked is never left without a code. Whom to pay is the owner's choice.
    code = worker["completion_code"] if worker["hits"] else None
    state = "paused" if worker["state"] == "paused" else "finished" if code else "waiting"
    return told | {"state": state, "completion_code": code}


def worker_api(store: Store, rules: Rules) -> APIRouter:
    api = APIRouter()

    def caller(request: Request) -> Row:
        if not (worker := workers.by_secret(store, bearer(request))):
            raise HTTPException(401, UNKNOWN_LINK)
        return worker

    @api.post("/join")
    async def join(request: Request, participant: Annotated[str, Body(embed=True)]) -> JSONResponse:
        require_secret(request, store.project["study_secret"])
        return JSONResponse({"secret": workers.join_study(store, rules, participant)})

    @api.get("/guide")
    async def read_guide(request: Request) -> JSONResponse:
        caller(request)
        return JSONResponse(guide(rules))

    @api.post("/next")
    async def take_hit(request: Request) -> JSONResponse:
        return JSONResponse(next_step(store, rules, caller(request)))

    @api.post("/submit")
    async def submit(request: Request, submission: Submission) -> JSONResponse:
        hits.submit(store, rules, caller(request)["worker"], submission.hit, submission.answers)
        return JSONResponse({"saved": True})

    return api
