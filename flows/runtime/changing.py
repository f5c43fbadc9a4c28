"""A run's changes to a workspace: all of them are kept, or none.

The run works on a draft of the database. A journal beside it holds the run's record, so that
whoever next takes the lock can enter a run that was killed, and undo what it did to the models.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...tasks.core.locking import locked
from ...tasks.core.outputs import Outputs
from ...tasks.core.whole_files import write_json
from ...tasks.db.connection import connect
from ...tasks.db.drafts import clear_scratch, compact, keep_draft, start_draft
from ...tasks.db.in_force import permit
from ...tasks.db.migrations import migrate, refuse_newer
from ...tasks.db.publish import publish
from ...tasks.db.recovery import is_as_published
from ...tasks.db.runs import Record, now, record_run
from ...tasks.db.tasks import publish_results
from ...tasks.forgetting.files import erasures, follow_store
from ...tasks.ingest.fetching.queries import charge_unkept_spending
from ...tasks.ner import versions
from ...tasks.workspace import Workspace

Tell = Callable[[str], None]


@dataclass
class Change(Record):
    """`workspace` is the draft while the run lasts. `afterwards` are done once it has been kept."""

    workspace: Workspace
    notes: list[str] = field(default_factory=list)
    afterwards: list[Callable[[], None]] = field(default_factory=list)
    model_before: str = versions.SHIPPED

    def note_in_journal(self) -> None:
        self.finished_at = now()
        if self.workspace.is_draft:
            write_json(self.workspace.journal, {"model": self.model_before, "run": self.columns()})

    def writing(self, path: Path) -> AbstractContextManager[Path]:
        """A draft of a file made from the results. In the workspace, it goes when they must."""
        with connect(self.workspace, read_only=True) as db:
            made = permit(db, self.workspace)
        # The lists may have been edited since this run read them.
        made = made._replace(lists=self.versions.get("lists", made.lists))
        return Outputs.of(self.workspace).writing(path, made)

    def keep(self) -> None:
        """Publish the draft, and bring the workspace's other files into line with it."""
        draft, stored = self.workspace, self.workspace.as_stored()
        if erasures(draft) != erasures(stored):
            compact(draft)
        publish_results(draft)
        self.workspace = stored
        self.notes += follow_store(stored)

    def keep_so_far(self) -> None:
        """For what must hold whatever fails later."""
        self.keep()
        self.workspace = start_draft(self.workspace)


def close_journal(workspace: Workspace) -> Record | None:
    """If the journal's run was not kept, undo it and enter it in `runs`. Gives that run."""
    if not workspace.journal.exists():
        return None
    journal = json.loads(workspace.journal.read_bytes())
    record = Record(**journal["run"])
    with connect(workspace, read_only=True) as db:
        is_entered = db.execute("FROM runs WHERE run_id = ?", [record.run_id]).fetchall() != []
    if not is_entered:
        versions.undo_run(workspace, record.run_id, journal["model"])
        draft = start_draft(workspace)
        charge_unkept_spending(draft)
        record_run(draft, record)
        # A first run that failed has no results to show.
        (publish if workspace.results.exists() else keep_draft)(draft)
        follow_store(workspace)
    elif workspace.results.is_symlink() and not is_as_published(workspace):
        publish(workspace)  # It was stopped between keeping its draft and switching the link.
    workspace.budget_left.unlink(missing_ok=True)
    workspace.journal.unlink()
    return None if is_entered else record


@contextmanager
def all_or_nothing(change: Change, tell: Tell) -> Iterator[None]:
    """Wait for the workspace, and give the body a draft of it."""
    stored = change.workspace
    refuse_newer(stored)
    stored.make_private()
    with locked(stored, tell):
        try:
            migrate(stored, tell)
            if killed := close_journal(stored):
                change.notes.append(
                    f"The {killed.flow} run of {killed.started_at[:16].replace('T', ' ')} UTC did "
                    "not finish, and nothing of it was kept."
                )
            change.started_at, change.model_before = now(), versions.current_name(stored)
            with journalled(change):
                change.workspace = start_draft(stored)
                yield
                tell("Publishing")
                change.status, change.finished_at = "completed", now()
                record_run(change.workspace, change)
                change.keep()
            for step in change.afterwards:
                step()
        finally:
            change.workspace = stored
            clear_scratch(stored)


@contextmanager
def journalled(change: Change) -> Iterator[None]:
    stored = change.workspace
    change.workspace = stored.as_draft()
    change.note_in_journal()
    try:
        yield
    except BaseException as error:
        change.status = "failed" if isinstance(error, Exception) else "cancelled"
        change.workspace = stored.as_draft()
        # Whatever failed, a full disk for one, may stop this too. The next run then does it.
        with suppress(Exception):
            clear_scratch(stored)
            change.note_in_journal()
            close_journal(stored)
        raise
    close_journal(stored)
