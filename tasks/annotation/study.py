"""A paid panel's participants: how they join, and how they finish."""

from sqlite3 import Row
from typing import Literal
from urllib.parse import parse_qs, quote, urlsplit

from ..core.errors import UserError
from .rules import Rules
from .store import Store, new_secret
from .workers import PARTICIPANT_PREFIX, tidy

Ending = Literal["goal", "dry", "paused"]

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={}"


def join(store: Store, rules: Rules, participant: str, *, from_prolific: bool = False) -> str:
    """The secret of a participant's own link.

    Others may know a panel's id, so once there is work to its name, it no longer opens that link.
    It also stays out of the worker's name, which is published.
    """
    participant = tidy(participant, "A participant id")
    with store.writing():
        if known := store.row("SELECT * FROM workers WHERE participant = $id", id=participant):
            if known["hits"]:
                raise UserError(
                    "This id has already started. Carry on in the same browser, or ask the "
                    "study's owner for your link."
                )
            return known["secret"]
        joined = store.row("SELECT count(participant) FROM workers")[0]
        if joined >= rules.most_participants:
            raise UserError("This study is full.")
        store.run(
            "INSERT INTO workers (name, secret, participant, from_prolific)"
            " VALUES ($name, $secret, $participant, $from_prolific)",
            name=f"{PARTICIPANT_PREFIX}{joined + 1}",
            secret=(secret := new_secret()),
            participant=participant,
            from_prolific=from_prolific,
        )
    return secret


def ending(rules: Rules, worker: Row) -> Ending | None:
    """Why the participant has finished, if they have."""
    at_goal = worker["participant"] and worker["hits"] >= rules.study_hits
    return worker["ending"] or ("goal" if at_goal else None)


def finish(store: Store, rules: Rules, worker: Row) -> Ending:
    """End the study for a participant who has no HIT to do. It stays ended, whatever follows."""
    why: Ending = ending(rules, worker) or ("paused" if worker["state"] == "paused" else "dry")
    store.run(
        "UPDATE workers SET ending = $why WHERE worker = $worker", why=why, worker=worker["worker"]
    )
    return why


def completion_code(store: Store, rules: Rules, worker: Row | None = None) -> str:
    """A panel checks one code for the whole study. Prolific's is the `cc` of its address."""
    (in_url, *_) = parse_qs(urlsplit(rules.completion_url).query).get("cc", [""])
    own = worker["completion_code"] if worker else None
    return rules.completion_code or in_url or own or store.project["study_code"]


def way_back(store: Store, rules: Rules, worker: Row) -> dict[str, str | None]:
    """The code that a participant ends with, and the address that takes them to their panel."""
    code = completion_code(store, rules, worker)
    to_prolific = PROLIFIC_RETURN.format(quote(code, safe="")) if worker["from_prolific"] else None
    return {"completion_code": code, "completion_url": rules.completion_url or to_prolific}
