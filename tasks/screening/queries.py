"""Applying the screen to what is stored."""

from pathlib import Path

from ..core.digests import code_digest, digest
from ..core.settings import load_settings
from ..db.connection import Connection, connect, execute, frame, transaction
from ..workspace import Workspace
from .screen import Screen, load_screen


def screen_in_force(db: Connection, folder: Path) -> Screen:
    """The workspace's lists, with the stored tags' keep_sensitive or else that of its settings."""
    if (keep_sensitive := frame(db, "screening/keep_sensitive").item()) is None:
        keep_sensitive = load_settings(Workspace(folder)).keep_sensitive
    return load_screen(folder, keep_sensitive=keep_sensitive)


def stored_screen(workspace: Workspace) -> Screen:
    with connect(workspace, read_only=True) as db:
        return screen_in_force(db, workspace.root)


def screen_entities(workspace: Workspace, screen: Screen) -> None:
    """Make `entities` hold just those that `screen` shows. Writes nothing if it does already."""
    made = digest(screen.contents(), code_digest("screening.screen"))
    with connect(workspace, read_only=True) as db:
        is_new, has_unjudged = frame(db, "screening/state", digest=made).row(0)
    if not is_new and not has_unjudged:
        return
    with transaction(workspace) as db:
        names = frame(db, "screening/to_judge", is_new=is_new)
        hidden = names.filter(~screen.showable(names["text"]))
        execute(db, "screening/sort_entities", hidden=hidden, is_new=is_new, digest=made)
