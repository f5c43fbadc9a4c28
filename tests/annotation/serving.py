"""The real `fieldmarks crowd serve`, for the load benchmark and the tests."""

import re
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import uvicorn

from fieldmarks.app.annotation.serve import listen
from fieldmarks.app.annotation.web import create_app
from fieldmarks.tasks.annotation.items import apply_rules
from fieldmarks.tasks.annotation.rules import load_rules
from fieldmarks.tasks.annotation.store import open_store
from fieldmarks.tasks.workspace import Workspace
from tests.serving import FIELDMARKS


class Served(NamedTuple):
    process: subprocess.Popen[str]
    address: str
    owner_secret: str
    welcome: str


@contextmanager
def served(workspace: Workspace, *options: str) -> Iterator[Served]:
    """Serve on a free loopback port for the body."""
    command = [FIELDMARKS, "--workspace", workspace.root, "crowd", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            welcome = ""
            while not (link := re.search(r"(http://\S+)/owner#(\w+)", welcome)):
                if not process.stdout or not (line := process.stdout.readline()):
                    raise RuntimeError(f"The page did not start: {welcome}")
                welcome += line
            yield Served(process, link[1], link[2], welcome)
        finally:
            process.terminate()


@contextmanager
def served_in_thread(workspace: Workspace, port: int = 0) -> Iterator[str]:
    """The web app alone, which starts at once: no live scoring or stocking. Gives its address."""
    rules, server = load_rules(workspace), uvicorn.Server(uvicorn.Config("", log_config=None))

    def run() -> None:
        with open_store(workspace) as store:
            apply_rules(store, rules)
            server.config.app, server.config.lifespan = create_app(store, rules), "off"
            server.run([listener])

    with listen("127.0.0.1", port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        (thread := threading.Thread(target=run)).start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
