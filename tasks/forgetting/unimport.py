"""Taking back imports. What remains is what the other imports and fetches would have given."""

from pathlib import Path

import polars as pl

from ..core.errors import UserError
from ..crowd.queries import PAGE, rebuild_labels
from ..db.connection import Connection, connect, execute, frame
from ..db.forgotten import drop_tags, note_erasure
from ..db.forgotten_names import ForgottenNames
from ..ingest.queries import FETCHED, UNTRACED, Staging, staging
from ..ingest.readers.members import disk_member, folder_members
from ..workspace import Workspace


def unimport(workspace: Workspace, paths: list[Path]) -> tuple[pl.DataFrame, dict[str, int]]:
    """Gives the imports that were undone, and how much went with them."""
    with staging(workspace) as stage:
        db = stage.db
        ledger = frame(db, "forgetting/unimport/ledger", page=PAGE)
        undone = pl.concat(imports_of(db, ledger, path) for path in paths).unique()
        refuse_untraced(ledger, undone)
        stage.begin()
        before = frame(db, "forgetting/unimport/totals")
        if len(labels := undone.drop_nulls("number")):
            rebuild_labels(execute(db, "forgetting/unimport/labels", undone=labels))
            note_erasure(db)
        if len(tweets := undone.drop_nulls("source")):
            take_back_tweets(stage, tweets)
        return undone, (before - frame(db, "forgetting/unimport/totals")).row(0, named=True)


def imports_of(db: Connection, ledger: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Those read from this path or from under it, and those of the same content elsewhere."""
    name, file = ForgottenNames(db).blotted(disk_member(path).name), pl.col("file")
    members = folder_members(path) if path.is_dir() else [disk_member(path)] * path.is_file()
    same_content = pl.col("sha256").is_in([member.digest() for member in members])
    same_path = (file == name) | file.str.starts_with(f"{name}/")
    if "[forgotten]" in name and members:
        same_path = pl.lit(False)  # Other forgotten users' files may have come to have this name.
    # Label files from before schema 6 are known only by their names.
    same_name = pl.col("sha256").is_null() & (file == path.name)
    if (found := ledger.filter(same_path | same_content | same_name)).is_empty():
        raise UserError(
            f"{name} has not been imported here. The tables imports and crowd_imports list what "
            "has. Nothing was changed."
        )
    return found


def refuse_untraced(ledger: pl.DataFrame, undone: pl.DataFrame) -> None:
    why = "was imported by a version that did not record which tweets came from where"
    if len(mixed := undone.filter(source=FETCHED)):
        raise UserError(
            f"{mixed['file'][0]} {why}, and tweets were fetched too. Import the other files into "
            "a new workspace. Nothing was changed."
        )
    others = ledger.filter(source=UNTRACED).join(undone, on="import_id", how="anti")
    if len(chosen := undone.filter(source=UNTRACED)) and len(others):
        raise UserError(
            f"{chosen['file'][0]} {why}. Take it back together with "
            f"{', '.join(others['file'].unique().sort())}, and then import those again. "
            "Nothing was changed."
        )


def take_back_tweets(stage: Staging, undone: pl.DataFrame) -> None:
    """Each tweet that they had a part in is merged again, from its other copies."""
    db = stage.db
    execute(db, "forgetting/unimport/loosen", undone=undone)
    execute(db, "ingest/take_out")
    db.execute("INSERT INTO staged FROM copies")
    stage.merge()
    drop_tags(db, frame(db, "ingest/outdated")["user_id"])


def taken_back(workspace: Workspace) -> set[str]:
    with connect(workspace, read_only=True) as db:
        return {digest for (digest,) in db.execute("FROM internal.taken_back").fetchall()}
