"""Who may label: invited workers, a study's participants, and pausing them."""

import secrets
from sqlite3 import Row

from ..errors import UserError
from .hits import held_by, release
from .rules import Rules
from .store import Store, new_secret

LONGEST_NAME = 100
PARTICIPANT_PREFIX = "participant-"


def by_secret(store: Store, secret: str) -> Row | None:
    return store.row("SELECT * FROM workers WHERE secret = $secret", secret=secret)


def tidy(name: str, what: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise UserError(f"{what} needs 1 to {LONGEST_NAME} printable characters.")
    return name


def invite(store: Store, name: str) -> Row:
    """The worker of that name, added if they are new."""
    name = tidy(name, "A worker's name")
    if name.startswith(PARTICIPANT_PREFIX):
        raise UserError(f"Names that start with {PARTICIPANT_PREFIX} are for the study link.")
    store.run(
        "INSERT OR IGNORE INTO workers (name, secret) VALUES ($name, $secret)",
        name=name,
        secret=new_secret(),
    )
    return store.row("SELECT * FROM workers WHERE name = $name", name=name)


def join_study(store: Store, rules: Rules, participant: str) -> str:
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
            "INSERT INTO workers (name, secret, participant, completion_code)"
            " VALUES ($name, $secret, $participant, $code)",
            name=f"{PARTICIPANT_PREFIX}{joined + 1}",
            secret=(secret := new_secret()),
            participant=participant,
            code=rules.completion_code or secrets.token_hex(5).upper(),
        )
    return secret


def set_state(store: Store, worker: int, state: str, reason: str = "") -> None:
    """Pausing requeues what they hold and have answered, and keeps the answers.

    The caller is writing.
    """
    store.run(
        "UPDATE workers SET state = $state, reason = $reason WHERE worker = $worker",
        state=state,
        reason=reason,
        worker=worker,
    )
    if state == "paused":
        release(store, held_by(store, worker))
    store.recount(store.column("SELECT item FROM answers WHERE worker = $worker", worker=worker))
