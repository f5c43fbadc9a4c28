"""Starting the page, and telling the owner what to do next."""

import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from ipaddress import ip_address

import uvicorn
from filelock import FileLock, Timeout

from ...tasks.annotation.items import apply_rules, count_states, count_unusable_gold
from ...tasks.annotation.rules import Rules, load_rules, rules_file
from ...tasks.annotation.stocking import is_empty
from ...tasks.annotation.store import Store, new_secret, open_store
from ...tasks.annotation.workers import invite
from ...tasks.core.errors import UserError
from ...tasks.db.migrations import refuse_newer
from ...tasks.workspace import Workspace
from .background import following, stock
from .web import create_app

NO_TWEETS = "There are no tweets to label in {}. Add some with `fieldmarks import FILE`."
NO_GOLD = (
    "There are no gold items yet, so workers are judged only by agreement. Make some on the "
    "owner's page, or run `fieldmarks crowd import --gold FILE`."
)
UNUSABLE_GOLD = (
    "Gold items that are not in use, for having labels that annotation.toml lacks: {:,}. Name its "
    "labels as your imported files do, before anyone starts."
)
NEXT = (
    "`fieldmarks crowd loop` takes in the answers, trains and queues more tweets; "
    "`fieldmarks serve` does that every hour."
)
EXPOSED = "This address is open to other machines, over plain HTTP. Put it behind HTTPS."
FIRST_WORKER = "me"


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server((str(address[0]), port), family=family)
    except (OSError, OverflowError, UnicodeError) as error:
        raise UserError(
            f"Cannot listen on {host}, port {port} ({error}). Choose another with --port or --host."
        ) from error
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def prepare(workspace: Workspace, store: Store, rules: Rules) -> None:
    apply_rules(store, rules)
    try:
        stock(workspace, store, rules)
    except Timeout:
        # With tweets in the queue already, labelling need not wait for the flow.
        if is_empty(store):
            print("Waiting for another run in this workspace to finish", flush=True)
            stock(workspace, store, rules, wait=True)
    if rules.label_budget and not store.project["queued"]:
        raise UserError(NO_TWEETS.format(workspace.root))


def welcome(workspace: Workspace, store: Store, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = "127.0.0.1" if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    states, address = count_states(store), f"http://{name}:{port}"
    unusable = count_unusable_gold(store)
    lines = [
        f"{states['open']:,} tweets are waiting for workers. Ctrl-C stops the page.",
        f"Labels, guidelines and numbers are in {rules_file(workspace)}",
        *([] if states["gold"] else [NO_GOLD]),
        *([UNUSABLE_GOLD.format(unusable)] if unusable else []),
        NEXT,
        *([] if ip_address(host).is_loopback else [EXPOSED]),
        "",
        f"Label some yourself:  {address}/#{invite(store, FIRST_WORKER)['secret']}",
        f"Owner's page, with links for workers:  {address}/owner#{store.project['owner_secret']}",
    ]
    return "\n".join(lines)


def run_until(server: uvicorn.Server, listener: socket.socket, wait: Callable[[], None]) -> None:
    """Serve until a signal comes, or until `wait` returns: no page without quality control."""

    def watch() -> None:
        wait()
        server.should_exit = True

    threading.Thread(target=watch, daemon=True).start()
    server.run([listener])
    raise UserError("Live scoring stopped. No answer is lost; run `fieldmarks crowd serve` again.")


def serve(workspace: Workspace, host: str, port: int, *, new_secrets: bool = False) -> None:
    if not (workspace.database.exists() or workspace.results.exists()):
        raise UserError(NO_TWEETS.format(workspace.root))
    refuse_newer(workspace)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        store, rules = stack.enter_context(open_store(workspace)), load_rules(workspace)
        try:
            stack.enter_context(FileLock(workspace.private / "annotation.lock", blocking=False))
        except Timeout:
            raise UserError(f"The page of {workspace.root} is being served already.") from None
        listener = stack.enter_context(listen(host, port))
        prepare(workspace, store, rules)
        if new_secrets:
            sql = "UPDATE project SET owner_secret = $owner, study_secret = $study"
            store.run(sql, owner=new_secret(), study=new_secret())
        config = uvicorn.Config(
            create_app(store, rules),
            log_level="error",
            access_log=False,  # The study link's secret is in its path.
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        scoring_ends = stack.enter_context(following(workspace, rules))
        print(welcome(workspace, store, listener), flush=True)
        run_until(uvicorn.Server(config), listener, scoring_ends)
    print("Stopped.")
