"""Who may label: inviting workers, and pausing them."""

from sqlite3 import Row

from ..core.errors import UserError
from .hits import held_by, release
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


def invite_new(store: Store, name: str) -> Row:
    """A new worker. Two people with one link would be scored, and paid, as one."""
    wanted = tidy(name, "A worker's name").casefold()
    for taken in store.column("SELECT name FROM workers"):
        if taken.casefold() == wanted:
            raise UserError(
                f"There is already a worker called {taken}. For their link, press Link in their "
                "row. For someone else, choose another name."
            )
    return invite(store, name)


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
