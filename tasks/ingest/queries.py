"""Adding tweets: they are staged in temporary tables, then merged in one transaction."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl

from ..db.connection import Connection, connect, execute, frame, limit_memory
from ..db.forgotten import (
    drop_derived,
    erase_forgotten,
    erase_labelled,
    keyed_tables,
    remove_tweets,
)
from ..db.forgotten_names import blot_out_names
from ..workspace import Workspace
from .readers.batch import Batch

# Leaves room under 2 GB for Prefect and for the batches being read. DuckDB spills the rest.
MEMORY_LIMIT = "600MB"
REPEATS_AT_A_TIME = 250_000
# The sources in `internal.origins` that are no single import.
FETCHED, UNTRACED = 0, -1


def source_of(import_id: str) -> int:
    return int(import_id[:15], 16)


class Staging:
    """Nothing is stored until `merge`."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.is_writing = self.has_erased = False
        limit_memory(db, MEMORY_LIMIT, pl.thread_pool_size())
        execute(execute(db, "db/identity"), "ingest/begin")

    def imported(self) -> dict[str, dict[str, Any]]:
        return {row["import_id"]: row for row in frame(self.db, "ingest/known").to_dicts()}

    def add(self, tweets: pl.DataFrame, source: int, sightings: pl.DataFrame | None = None) -> None:
        """Stage tweets. By default each handle counts as seen when its last tweet was posted."""
        if sightings is None:
            sightings = tweets.group_by("author", "handle").agg(pl.max("created_at"))
        # Arrow's newest layout is Polars' own, so the text is not copied on the way.
        self.db.register("batch", tweets.to_arrow(compat_level=pl.CompatLevel.newest()))
        execute(self.db, "ingest/stage", sightings=sightings, source=source)

    def add_faults(self, batch: Batch, import_id: str = "", file: str = "") -> None:
        removals = [(id, "deleted") for id in batch.deleted]
        removals += [(id, "edited") for id in batch.superseded]
        if removals or batch.unreadable:
            execute(
                self.db,
                "ingest/stage_faults",
                import_id=import_id,
                file=file,
                unreadable=pl.DataFrame(
                    batch.unreadable, {"line": int, "reason": str}, orient="row"
                ),
                removals=pl.DataFrame(removals, {"id": str, "cause": str}, orient="row"),
            )

    def begin(self) -> None:
        """Not before the staging is done: a transaction would keep every batch in memory."""
        if not self.is_writing:
            self.db.begin()
            self.is_writing = True

    def merge(self, withdrawn: Sequence[str] = ()) -> Counter[str]:
        """Store what is staged. `new`, `duplicate` and `forgotten` add up to the staged tweets.

        The `withdrawn` users are removed, but may come back.
        """
        db = self.db
        self.begin()
        execute(db, "ingest/authors", withdrawn=list(withdrawn))
        read = self._totals()
        self.has_erased = erase_forgotten(db)
        remove_tweets(db, frame(db, "ingest/edited"))
        self._follow_renames()
        before = self._totals()
        self._store()
        after = self._totals()
        self._follow_in_labels()
        new = max(0, after["stored"] - before["stored"])
        return Counter(
            new=new,
            replies=max(0, after["replies"] - before["replies"]),
            duplicate=before["staged"] - new,
            forgotten=read["staged"] - before["staged"],
            removed=read["stored"] - before["stored"],
        )

    def _store(self) -> None:
        db = self.db
        parts = math.ceil(frame(db, "ingest/find_repeats").item() / REPEATS_AT_A_TIME)
        execute(db, "ingest/insert_new")
        for part in range(parts):
            if frame(db, "ingest/find_disputes", part=part, parts=parts).item():
                execute(execute(db, "ingest/take_out"), "ingest/settle_repeats")
        if frame(db, "ingest/has_both_ids").item():
            execute(db, "ingest/twins")
        drop_derived(db, frame(db, "ingest/outdated"))
        execute(db, "ingest/accounts")

    def _totals(self) -> dict[str, Any]:
        return frame(self.db, "ingest/totals").row(0, named=True)

    def _follow_renames(self) -> None:
        """A user known only by handle keeps their tags when their account id turns up."""
        if frame(self.db, "ingest/rename").is_empty():
            return
        for table in set(keyed_tables(self.db, "user_id")) - {'"internal"."sightings"'}:
            self.db.execute(
                f"UPDATE {table} SET user_id = new_id FROM renamed WHERE user_id = old_id"
            )

    def _follow_in_labels(self) -> None:
        if self.db.execute("FROM crowd_items LIMIT 1").fetchall():
            if erase_labelled(self.db):
                execute(self.db, "crowd/rebuild")
            execute(self.db, "crowd/link")

    def record(self, files: list[dict[str, Any]]) -> None:
        execute(self.db, "ingest/record", files=pl.DataFrame(files))


@contextmanager
def staging(workspace: Workspace) -> Iterator[Staging]:
    """Everything that the body merges is kept, or nothing is."""
    with connect(workspace) as db:
        stage = Staging(db)
        yield stage
        if stage.is_writing:
            blot_out_names(db)
            db.commit()
