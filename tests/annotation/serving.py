"""The real `fieldmarks crowd serve`, for the load benchmark and the tests."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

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
