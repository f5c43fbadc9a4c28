"""Where things are in a workspace folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from .errors import UserError

VARIABLE = "FIELDMARKS_WORKSPACE"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, folder: Path | str | None = None) -> "Workspace":
        """The given folder, else the one in FIELDMARKS_WORKSPACE, else ./workspace."""
        root = Path(folder or os.environ.get(VARIABLE) or "workspace").expanduser().resolve()
        if root.is_file():
            raise UserError(f"The workspace must be a folder, and {root} is a file.")
        return cls(root)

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
        return self.private / "warehouse.duckdb"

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
