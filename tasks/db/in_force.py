"""What the stored results were made under."""

import json
from typing import Any, NamedTuple

from ..core.digests import LISTS, lists_digest
from ..core.outputs import Permit
from ..core.settings import filed_settings, load_settings
from ..workspace import Workspace
from .connection import Connection, connect
from .results import open_results, rows

# The options of `tag` that decide its results.
KEPT_OPTIONS = ("top", "reposts", "since", "until", "keep_sensitive", "tagger")


class Tagging(NamedTuple):
    settings: dict[str, Any]
    lists: str | None

    def options(self, workspace: Workspace) -> dict[str, Any]:
        """Those that overrode settings.toml, unless it has since been given another value."""
        # Before schema 6, runs did not say which settings were options. One is too risky to guess.
        guessed = dict.fromkeys(name for name in KEPT_OPTIONS if name != "keep_sensitive")
        overridden = self.settings.get("overridden", guessed)
        filed = filed_settings(workspace)
        return {x: self.settings[x] for x, was in overridden.items() if filed.get(x) == was}


def last_tagging(db: Connection) -> Tagging | None:
    found = rows(db, "db/runs/last_tagging")
    return Tagging(json.loads(found[0]["settings"]), found[0]["lists"]) if found else None


def kept_options(workspace: Workspace) -> dict[str, Any] | None:
    """The options of the last `tag`, or None if nothing has been tagged."""
    with connect(workspace, read_only=True) as db:
        return tagging.options(workspace) if (tagging := last_tagging(db)) else None


def options_to_retag_with(workspace: Workspace) -> dict[str, Any] | None:
    """As `kept_options`, if the published tags no longer follow the lists and keep_sensitive."""
    with open_results(workspace) as db:
        tagging = last_tagging(db)
    # Results that were copied here alone have left their lists behind.
    if not tagging or not any((workspace.root / name).exists() for name in LISTS):
        return None
    options = tagging.options(workspace)
    wanted = lists_digest(workspace.root), load_settings(workspace, **options).keep_sensitive
    return options if wanted != (tagging.lists, tagging.settings["keep_sensitive"]) else None


def permit(db: Connection, workspace: Workspace) -> Permit:
    """What a file made now may hold."""
    tagging, [state] = last_tagging(db), rows(db, "db/runs/state")
    keep_sensitive = bool(tagging and tagging.settings["keep_sensitive"])
    return Permit(lists_digest(workspace.root), keep_sensitive, state["erasures"], state["run_id"])


def is_consensus_in_doubt(workspace: Workspace) -> bool:
    with connect(workspace, read_only=True) as db:
        return bool(db.execute("FROM internal.consensus_recipe WHERE is_in_doubt").fetchall())
