"""What the worker's and the owner's requests have in common."""

import secrets
from typing import Annotated, Any

from fastapi import HTTPException, Request
from pydantic import Field

from ...tasks.annotation.rules import Rules, example_pieces

Number = Annotated[int, Field(ge=0, lt=2**63)]
UNKNOWN_LINK = "This link is not valid. Check that you have all of it, or ask for a new one."


def bearer(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def require_secret(request: Request, expected: str) -> None:
    if not secrets.compare_digest(bearer(request).encode(), expected.encode()):
        raise HTTPException(401, UNKNOWN_LINK)


def guide(rules: Rules) -> dict[str, Any]:
    """What anyone who marks spans needs to know."""
    return {
        "labels": [x.model_dump() | {"title": x.title or x.name} for x in rules.labels],
        "guidelines": rules.guidelines,
        "examples": list(map(example_pieces, rules.examples)),
    }
