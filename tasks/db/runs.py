"""The `runs` table: what each run read, how it was set, and what it counted."""

import json
import platform
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from ..core.counts import Count
from ..workspace import Workspace
from .connection import execute, transaction
from .forgotten_names import ForgottenNames

PACKAGES = ["fieldmarks", "prefect", "duckdb", "polars", "stanza", "torch", "networkx", "scipy"]


def now() -> str:
    return datetime.now(UTC).isoformat()


@dataclass(kw_only=True)
class Record:
    """A row of `runs`. Until its run ends, it says what would be true if the process died now."""

    run_id: str = ""
    flow: str = ""
    started_at: str = field(default_factory=now)
    finished_at: str = field(default_factory=now)
    status: str = "crashed"
    inputs: list[dict[str, Any]] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    counts: dict[Count, int | float] = field(default_factory=dict)

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Record.__dataclass_fields__}


def record_run(workspace: Workspace, record: Record) -> None:
    """Add one row. Dictionaries and lists are stored as JSON."""
    libraries = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    with transaction(workspace) as db:
        columns = record.columns() | {
            "inputs": ForgottenNames(db).without_in_files(record.inputs),
            "versions": record.versions | libraries,
        }
        values = {
            name: json.dumps(value, default=str) if isinstance(value, dict | list) else value
            for name, value in columns.items()
        }
        execute(db, "db/runs/record", **values)
