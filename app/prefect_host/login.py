"""The `user:password` that Prefect's server asks of everyone."""

import os
import re
import secrets
import stat
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

from ...tasks.core.errors import UserError
from ...tasks.workspace import Workspace

AUTH = "FIELDMARKS_PREFECT_AUTH"
# Prefect's server and its login page both fail on anything but ASCII.
WELL_FORMED = re.compile(r"[!-9;-~]+:[ -~]*[!-~]")


def chosen_login() -> str | None:
    """The user's own, if they set one. The error does not repeat it, since errors get logged."""
    login = os.environ.get(AUTH)
    if login and not WELL_FORMED.fullmatch(login):
        raise UserError(
            f"{AUTH} must be user:password, in ASCII, with no space in the user or at the end. "
            "Correct it, or unset it to have a password made for you."
        )
    return login or None


def new_login() -> str:
    return f"fieldmarks:{secrets.token_urlsafe(24)}"


def login_file(workspace: Workspace) -> Path:
    return workspace.prefect_home / "login"


def kept_login(workspace: Workspace) -> str:
    """The same at every start, so that a browser stays logged in."""
    path = login_file(workspace)
    login = path.read_text(errors="replace").strip() if path.exists() else ""
    if not WELL_FORMED.fullmatch(login):
        login = new_login()
    # Written each time, in case a copy of the workspace left the file open to others.
    write_privately(path, f"{login}\n")
    return login


def write_privately(path: Path, text: str) -> None:
    """The file is whole, and its owner's alone, from its first moment."""
    with NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(text)
    Path(draft.name).replace(path)


def how_to_log_in(workspace: Workspace, login: str) -> str:
    """The login itself, unless it is the user's own or this line is going to a log."""
    if chosen_login():
        return f"Password: the value of {AUTH}"
    mode = os.fstat(sys.stdout.fileno()).st_mode
    others_can_read = mode & (stat.S_IRGRP | stat.S_IROTH)
    if others_can_read and not (sys.stdout.isatty() or stat.S_ISFIFO(mode)):
        return f"Password: the line in {login_file(workspace)}"
    return f"Password: {login}"
