"""Where things are in a workspace folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from .core.errors import UserError

VARIABLE = "FIELDMARKS_WORKSPACE"


@dataclass(frozen=True)
class Workspace:
    """A run is given one that `is_draft`, whose database is a copy until the run has ended well.

    One that `is_in_memory` has no database file: see `db.migrations.passing_workspace`.
    """

    root: Path
    is_draft: bool = False
    is_in_memory: bool = False

    @classmethod
    def find(cls, folder: Path | str | None = None) -> Workspace:
        """The given folder, else the one in FIELDMARKS_WORKSPACE, else ./workspace."""
        root = Path(folder or os.environ.get(VARIABLE) or "workspace").expanduser().resolve()
        if root.is_file():
            raise UserError(f"The workspace must be a folder, and {root} is a file.")
        return cls(root)

    def as_draft(self) -> Workspace:
        return Workspace(self.root, is_draft=True)

    def as_stored(self) -> Workspace:
        return Workspace(self.root)

    def make_private(self) -> None:
        """Make the private folder its owner's alone, unless runs would empty one of theirs."""
        is_ours = any(path.exists() for path in (self.lock, self.database, self.results))
        if not is_ours and (taken := [x for x in (self.scratch, self.shards) if any(x.glob("*"))]):
            raise UserError(
                f"{taken[0]} holds other files. Choose another folder as the workspace."
            )
        self.private.mkdir(0o700, parents=True, exist_ok=True)
        if self.private.stat().st_mode & 0o077:
            self.private.chmod(0o700)
        if not is_ours:
            self.lock.touch()

    @property
    def results(self) -> Path:
        """What analysts open: a link to the newest file in `published`."""
        return self.root / "results.duckdb"

    @property
    def published(self) -> Path:
        return self.root / "published"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def private(self) -> Path:
        """What only Fieldmarks opens."""
        return self.root / "private"

    @property
    def database(self) -> Path:
        return (self.scratch / "draft" if self.is_draft else self.private) / "warehouse.duckdb"

    @property
    def journal(self) -> Path:
        """The record of the run under way, or of one that was killed."""
        return self.private / "run.json"

    @property
    def unkept(self) -> Path:
        """What fetches have read, until a run that stores it is kept."""
        return self.private / "unkept"

    @property
    def budget_left(self) -> Path:
        """What the run under way has left for refreshes to spend on X."""
        return self.private / "budget-left"

    @property
    def swept(self) -> Path:
        """Says how much had been forgotten when the files around the database were last cleaned."""
        return self.private / "swept"

    @property
    def shards(self) -> Path:
        """Finished shards of a tagging run that has not stored them yet. Safe to delete."""
        return self.private / "shards"

    @property
    def scratch(self) -> Path:
        """Temporary files, emptied whenever a run takes the lock."""
        return self.private / "scratch"

    @property
    def lock(self) -> Path:
        return self.private / "run.lock"

    @property
    def prefect_home(self) -> Path:
        """The run history and Secret blocks of `fieldmarks serve`."""
        return self.private / "prefect"
