"""The SQLite file that holds the queue and live answers. The page and the flows share it."""

import json
import os
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ...sql import query
from ..core.errors import UserError
from ..workspace import Workspace

VERSION = 2
PATIENCE_SECONDS = 30
PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
"""


@cache
def statement(name: str) -> str:
    return query(f"annotation/{name}")


def new_secret() -> str:
    return secrets.token_hex(16)


class Store:
    """One connection. Values are always bound, as `$name`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def run(self, sql: str, /, **values: Any) -> sqlite3.Cursor:
        return self.db.execute(sql, values)

    def rows(self, sql: str, /, **values: Any) -> list[sqlite3.Row]:
        return self.run(sql, **values).fetchall()

    def row(self, sql: str, /, **values: Any) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(sql, **values)), None)

    def column(self, sql: str, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, **values)]

    @property
    def project(self) -> sqlite3.Row:
        return self.rows("SELECT * FROM project")[0]

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The body is the only writer, and is kept whole or not at all."""
        self.run("BEGIN IMMEDIATE")
        with self.db:
            yield

    def recount(self, items: Iterable[int]) -> None:
        """Call this for any item whose answers or holders have changed."""
        self.run(statement("recount"), items=json.dumps(list(items)))

    def rescore(self) -> None:
        """Tell live scoring that what it has counted so far is out of date."""
        self.run("UPDATE project SET revision = revision + 1")

    def defer_syncing(self) -> Callable[[], None]:
        """Make commits return before they are on the disk. Gives a function that waits for that.

        Any thread may call it, so one connection can go on writing while the disk catches up.
        """
        self.run("PRAGMA synchronous = NORMAL")
        log = Path(self.row("PRAGMA database_list")["file"] + "-wal")

        def sync() -> None:
            # Safe to open and close: SQLite keeps its locks on the other two files.
            with log.open("rb") as file:
                os.fsync(file.fileno())

        return sync

    def wipe_deleted(self) -> None:
        """Leave no trace of deleted rows in the file or in its write-ahead log."""
        self.run("VACUUM")
        if self.row("PRAGMA wal_checkpoint(TRUNCATE)")[0]:
            raise UserError(
                "Another program is reading the annotation store, so its log still holds what was "
                "removed. Close that program and run this again."
            )


def store_file(workspace: Workspace) -> Path:
    return workspace.private / "annotation.sqlite"


@contextmanager
def open_store(workspace: Workspace) -> Iterator[Store]:
    """The workspace's store, made or migrated as needed. One from a newer version is refused."""
    path = store_file(workspace)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # It holds the secrets. SQLite gives its log the same mode.
    with closing(sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        store = Store(db)
        try:
            _prepare(store, path)
        except sqlite3.DatabaseError as error:
            raise UserError(f"Cannot open {path}: {error}.") from error
        yield store


def _prepare(store: Store, path: Path) -> None:
    if (found := store.row("PRAGMA user_version")[0]) > VERSION:
        raise UserError(
            f"{path} was written by a newer Fieldmarks (schema {found}; this one knows "
            f"{VERSION}). Upgrade Fieldmarks to use it. It was not changed."
        )
    store.db.executescript(PRAGMAS)
    if found == VERSION:
        return
    with store.writing():
        # Asked again under the lock, as another process may have been first.
        for version in range(store.row("PRAGMA user_version")[0] + 1, VERSION + 1):
            _upgrade(store, version)


def _upgrade(store: Store, version: int) -> None:
    for definition in statement(f"schema_{version}").split(";\n"):
        store.run(definition)
    if version == 1:
        store.run(
            "INSERT INTO project (owner_secret, study_secret) VALUES ($owner, $study)",
            owner=new_secret(),
            study=new_secret(),
        )
    store.run(f"PRAGMA user_version = {version}")
