"""The `runs` table: what each run read, how it was set, and what it counted."""

import json
import platform
from importlib.metadata import version
from typing import Any

from ..workspace import Workspace
from .connection import execute, transaction

PACKAGES = ["fieldmarks", "prefect", "duckdb", "polars", "stanza", "torch", "networkx", "scipy"]


def record_run(workspace: Workspace, **columns: Any) -> None:
    """Add one row. Dictionaries and lists are stored as JSON."""
    columns["versions"] |= {"python": platform.python_version()}
    columns["versions"] |= {package: version(package) for package in PACKAGES}
    values = {
        name: json.dumps(value, default=str) if isinstance(value, dict | list) else value
        for name, value in columns.items()
    }
    with transaction(workspace) as db:
        execute(db, "record_run", **values)
