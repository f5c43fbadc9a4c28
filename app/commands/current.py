"""Results that are fit to write a file from: made under today's lists, with no run in between."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ...tasks.workspace import Workspace


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def bring_up_to_date(workspace: Workspace) -> None:
    from ...tasks.db.in_force import options_to_retag_with
    from ...tasks.db.migrations import upgrade
    from ..runner import run_flow

    if (options := options_to_retag_with(workspace)) is not None:
        tell("The tags were made under other lists or settings. Bringing them up to date first.")
        run_flow("tag_users", workspace, **options)
    upgrade(workspace, tell)


@contextmanager
def current_results(workspace: Workspace, path: Path) -> Iterator[tuple[Any, Any]]:
    """A connection to the results, and the permit for what is written from it to `path`.

    If that is in the workspace, runs wait: one might forget a user who is being written.
    """
    from ...tasks.core.locking import locked
    from ...tasks.core.outputs import Outputs
    from ...tasks.db.in_force import permit
    from ...tasks.db.results import open_results

    bring_up_to_date(workspace)
    is_inside = workspace.lock.exists() and path.resolve().is_relative_to(workspace.root)
    with locked(workspace, tell) if is_inside else nullcontext(), open_results(workspace) as db:
        now = permit(db, workspace)
        if is_inside:
            for note in Outputs.of(workspace).remove(lambda _, made: not made.holds_under(now)):
                tell(note)
        yield db, now
