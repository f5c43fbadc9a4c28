"""Knowing a forgotten user's name again by its hash, without keeping the name."""

import hashlib
import json
import re
from functools import cache
from typing import Any

import polars as pl

from ..core.handles import PLATFORMS
from ..workspace import Workspace
from .connection import Connection, connect, frame
from .forgotten import note_erasure

MOST_WORDS = 8  # In one name, as in mara_kiln@social.example.org.


class ForgottenNames:
    def __init__(self, db: Connection) -> None:
        self.hashes = set(frame(db, "db/forgotten/user_hashes")["hash"])
        self.blotted = cache(self._blotted)  # Daily runs name the same files again and again.

    def has(self, *keys: str) -> bool:
        """Keys are user ids, or `platform:@handle` in lower case."""
        return any(hashlib.sha256(key.encode()).hexdigest() in self.hashes for key in keys)

    def knows(self, user_id: str, handle: str) -> bool:
        """Whether this account, on whichever platform, has a forgotten id or handle."""
        platform = next((name for name in PLATFORMS if user_id.startswith(f"{name}:")), "x")
        return self.has(user_id, f"{platform}:@{handle.lower()}")

    def without_in_files(self, value: Any) -> Any:
        """Any JSON value, with the names blotted in each `file` in it."""
        if isinstance(value, list):
            return [*map(self.without_in_files, value)]
        if not isinstance(value, dict):
            return value
        inner = {key: self.without_in_files(part) for key, part in value.items()}
        return inner | ({"file": self.blotted(value["file"])} if "file" in value else {})

    def _blotted(self, text: str) -> str:
        """A message or a file's name, with each forgotten name replaced."""
        words = list(re.finditer(r"_|[^\W_]+", text)) if self.hashes else []
        for at, first in enumerate(words):
            for last in reversed(words[at : at + MOST_WORDS]):
                name = text[first.start() : last.end()].lower()
                if self.has(name, *(f"{platform}:@{name}" for platform in PLATFORMS)):
                    return f"{text[: first.start()]}[forgotten]{self.blotted(text[last.end() :])}"
        return text


def without_forgotten_files(workspace: Workspace, value: Any) -> Any:
    with connect(workspace, read_only=True) as db:
        return ForgottenNames(db).without_in_files(value)


def blot_out_names(db: Connection) -> None:
    """Take forgotten names out of the records of files, runs and fetches."""

    def changes(pairs: list[tuple[str, str]], *columns: str) -> pl.DataFrame:
        return pl.DataFrame(pairs, dict.fromkeys(columns, pl.String), orient="row")

    if not (names := ForgottenNames(db)).hashes:
        return
    files = frame(db, "db/forgotten/file_names")["file"].drop_nulls()
    renamed = [(file, new) for file in files if (new := names.blotted(file)) != file]
    runs = [
        (id, json.loads(x)) for id, x in db.execute("SELECT run_id, inputs FROM runs").fetchall()
    ]
    rewritten = [(id, json.dumps(new)) for id, x in runs if (new := names.without_in_files(x)) != x]
    problems = frame(
        db,
        "db/forgotten/rename_files",
        new_names=changes(renamed, "old", "new"),
        new_inputs=changes(rewritten, "run_id", "inputs"),
    )
    if renamed or rewritten or len(problems):
        note_erasure(db)
