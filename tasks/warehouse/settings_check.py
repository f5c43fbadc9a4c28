"""Settings that are well formed, but do not fit the workspace's tweets."""

from datetime import date

from ..errors import UserError
from ..settings import Settings
from ..workspace import Workspace
from .connection import connect, frame


def refuse_empty_range(workspace: Workspace, settings: Settings) -> None:
    """Tagging no tweets would replace every tag with nothing."""
    if not (settings.since or settings.until):
        return
    days = {"since": settings.since or date.min, "until": settings.until or date.max}
    with connect(workspace, read_only=True) as db:
        first, last, is_fine = frame(db, "tagging/dates", **days).row(0)
    if not is_fine:
        span = f"They run from {first} to {last}" if first else "None has a date"
        raise UserError(f"`since` and `until` leave no tweets to tag. {span}.")


def unknown_names(workspace: Workspace, settings: Settings) -> list[str]:
    """Those of `english_users` and `foreign_users` that match nobody."""
    if not (names := settings.english_users + settings.foreign_users):
        return []
    with connect(workspace, read_only=True) as db:
        return frame(db, "tagging/unknown_names", names=names)["name"].to_list()
