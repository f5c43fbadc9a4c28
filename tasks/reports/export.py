"""An export: a folder of files for other tools, with or without pseudonyms."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from ..core.errors import UserError
from ..core.outputs import Outputs, Permit
from ..db.connection import Connection
from ..workspace import Workspace
from .pseudonyms import Veil, secret_key
from .queries import read_table
from .writers import Table, write_csv, write_parquet, write_workbook

NOTICE = "ABOUT.txt"
NOTICES = {
    False: "Exported by Fieldmarks. These files name real users.\n",
    True: "Exported by Fieldmarks, with pseudonyms and no tweets. Rare interests can still point "
    "to a person.\n",
}


def claim(folder: Path, *, pseudonyms: bool) -> None:
    """Refuse a folder where we might replace someone's file, or put real names by pseudonyms."""
    notice, text = folder / NOTICE, NOTICES[pseudonyms].encode()
    folder.mkdir(parents=True, exist_ok=True)
    is_ours = notice.is_file() and notice.read_bytes() == text
    if not is_ours and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UserError(f"{folder} holds other files. Give --out a new or empty folder.")
    notice.write_bytes(text)


@dataclass(frozen=True)
class Export:
    """Its `write_` methods give each file's path as it is finished."""

    db: Connection
    workspace: Workspace
    folder: Path
    permit: Permit
    veil: Veil | None = None

    @property
    def outputs(self) -> Outputs:
        """A folder outside the workspace keeps a list of its own."""
        inside = Outputs.of(self.workspace)
        return inside if inside.covers(self.folder / NOTICE) else Outputs.at(self.folder)

    def clear_folder(self) -> list[str]:
        """Files that are side by side come from the same results."""
        here = self.folder.resolve()
        return self.outputs.remove(lambda path, made: path.parent == here and made != self.permit)

    def writing(self, path: Path) -> AbstractContextManager[Path]:
        return self.outputs.writing(path, self.permit)

    def with_pseudonyms(self) -> Export:
        veil = Veil.over(secret_key(self.workspace), self.whole("handles"), self.whole("interests"))
        return replace(self, veil=veil)

    def whole(self, name: str, **values: Any) -> pl.DataFrame:
        return pl.concat(read_table(self.db, self.workspace.root, name, **values))

    def table(self, name: str) -> Table:
        if not self.veil:
            return read_table(self.db, self.workspace.root, name)
        if name == "user_tags":
            return iter([self.veil.user_tags()])
        cover = self.veil.users if name == "users" else self.veil.totals
        return iter([cover(self.whole(name))])

    def write_tables(self, names: list[str], suffix: str) -> Iterator[Path]:
        if suffix == "xlsx":
            with self.writing(path := self.folder / "fieldmarks.xlsx") as draft:
                write_workbook(((name, self.table(name)) for name in names), draft)
            yield path
            return
        for name in names:
            with self.writing(path := self.folder / f"{name}.{suffix}") as draft:
                (write_csv if suffix == "csv" else write_parquet)(self.table(name), draft)
            yield path

    def write_graphs(self, user_ids: list[str]) -> Iterator[Path]:
        """The given users' word graphs or, if there are none, the graph of similar users.

        With pseudonyms there is only the graph of users and their interests.
        """
        from .graphs import interest_graph, user_graph, word_graph

        if self.veil:
            users = self.veil.users(self.whole("users"))
            yield self.write_graph(interest_graph(users, self.veil.user_tags()), "interests")
            return
        if not user_ids:
            tables = map(self.whole, ["users", "user_tags", "similar_users"])
            yield self.write_graph(user_graph(*tables), "similar_users")
        for user_id in user_ids:
            graph = word_graph(self.whole("word_graph", user_id=user_id))
            yield self.write_graph(graph, "words-" + re.sub(r"\W+", "-", user_id)[:200])

    def write_graph(self, graph: Any, name: str) -> Path:
        from networkx import write_gexf

        with self.writing(path := self.folder / f"{name}.gexf") as draft:
            write_gexf(graph, draft)
        return path
