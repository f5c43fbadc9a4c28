"""Knowing a forgotten user's name again by its hash, without keeping the name."""

import hashlib
import re

import polars as pl

from ..sources.services.handles import PLATFORMS
from .connection import Connection, execute, frame

MOST_WORDS = 8  # In one name, as in mara_kiln@social.example.org.


class ForgottenNames:
    def __init__(self, db: Connection) -> None:
        self.hashes = set(frame(db, "forget/user_hashes")["hash"])

    def has(self, *keys: str) -> bool:
        """Keys are user ids, or `platform:@handle` in lower case."""
        return any(hashlib.sha256(key.encode()).hexdigest() in self.hashes for key in keys)

    def blotted(self, text: str) -> str:
        """A message or a file's name, with each forgotten name replaced."""
        words = list(re.finditer(r"_|[^\W_]+", text)) if self.hashes else []
        for at, first in enumerate(words):
            for last in reversed(words[at : at + MOST_WORDS]):
                name = text[first.start() : last.end()].lower()
                if self.has(name, *(f"{platform}:@{name}" for platform in PLATFORMS)):
                    return f"{text[: first.start()]}[forgotten]{self.blotted(text[last.end() :])}"
        return text


def blot_out_names(db: Connection) -> None:
    """Take forgotten names out of the records of files, runs and fetches."""
    names = ForgottenNames(db)
    files = frame(db, "forget/file_names")["file"].drop_nulls()
    changed = [(file, new) for file in files if (new := names.blotted(file)) != file]
    new_names = pl.DataFrame(changed, {"old": str, "new": str}, orient="row")
    execute(db, "forget/rename_files", new_names=new_names)
