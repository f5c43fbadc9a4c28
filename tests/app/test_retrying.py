from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.testclient import TestClient

from fieldmarks.app.prefect_host.retrying import retrying


def test_a_request_that_found_the_database_busy_is_repeated_with_its_body():
    app = FastAPI(exception_handlers={Exception: lambda *_: JSONResponse({}, 503)})
    bodies = []

    @app.post("/")
    async def create(request: Request):
        bodies.append(await request.json())
        if len(bodies) < 3:
            raise TimeoutError
        return "created"

    assert TestClient(retrying(app)).post("/", json={"a": 1}).json() == "created"
    assert bodies == [{"a": 1}] * 3
