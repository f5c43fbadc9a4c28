"""The list of files that Fieldmarks wrote from the results. Only these does it ever delete.

Each has the permit under which it was made, and goes when that no longer holds.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..workspace import Workspace
from .whole_files import draft_of, replacing, sha256, write_json

LEDGER = ".fieldmarks-files.json"


class Permit(NamedTuple):
    """What a file was allowed to hold when it was written."""

    lists: str  # A digest of the block, merge and sensitive lists, or empty if they don't apply.
    keep_sensitive: bool
    erasures: int  # How often text had been removed for good.
    results: str = ""  # The last run that had completed.

    def holds_under(self, now: Permit) -> bool:
        is_as_open = now.keep_sensitive or not self.keep_sensitive
        return is_as_open and self.lists in ("", now.lists) and self.erasures == now.erasures


@dataclass(frozen=True)
class Outputs:
    """The files under `root`. Whoever changes one makes it their own."""

    root: Path
    ledger: Path

    @classmethod
    def of(cls, workspace: Workspace) -> Outputs:
        return cls(workspace.root, workspace.reports / LEDGER)

    @classmethod
    def at(cls, folder: Path) -> Outputs:
        return cls(folder.resolve(), folder / LEDGER)

    def entries(self) -> dict[str, dict[str, Any]]:
        return json.loads(self.ledger.read_bytes()) if self.ledger.exists() else {}

    def save(self, entries: dict[str, dict[str, Any]]) -> None:
        if entries:
            write_json(self.ledger, entries)
        else:
            self.ledger.unlink(missing_ok=True)

    def covers(self, path: Path) -> bool:
        return path.parent.resolve().is_relative_to(self.root)

    def name(self, path: Path) -> str:
        return str(path.parent.resolve().relative_to(self.root) / path.name)

    def is_ours(self, path: Path) -> bool:
        entry = self.entries().get(self.name(path))
        return bool(entry and path.is_file() and entry["sha256"] in (None, sha256(path)))

    def add(self, path: Path, permit: Permit, digest: str | None) -> None:
        """With no `digest`, the path is a draft's, and ours whatever it holds."""
        self.save(self.entries() | {self.name(path): {"sha256": digest, "permit": permit}})

    @contextmanager
    def writing(self, path: Path, permit: Permit) -> Iterator[Path]:
        """As `replacing`. The draft is listed too, since a kill would leave it behind."""
        with replacing(path) as draft:
            if self.covers(path):
                self.add(draft, permit, None)
            yield draft
            if self.covers(path):
                self.add(path, permit, sha256(draft))
        if self.covers(path):
            self.save({k: v for k, v in self.entries().items() if k != self.name(draft_of(path))})

    def remove(self, is_due: Callable[[Path, Permit], bool]) -> list[str]:
        """Delete the files that are due, and say which, and which were not ours to delete."""
        entries, deleted, changed = self.entries(), [], []
        for name, entry in list(entries.items()):
            if is_due(path := self.root / name, Permit(*entry["permit"])):
                if self.covers(path) and self.is_ours(path):
                    path.unlink()
                    deleted.append(name)
                elif path.exists():
                    changed.append(name)
                del entries[name]
        if entries != self.entries():
            self.save(entries)
        told = {
            "Deleted, as made from earlier results or settings": deleted,
            "Out of date, but left alone because you have changed them": changed,
        }
        return [f"{what}: {', '.join(names)}." for what, names in told.items() if names]
