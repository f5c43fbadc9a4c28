"""Adding tweets: they are staged in temporary tables, then merged in one transaction."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl

from ..sources.batch import Batch
from ..workspace import Workspace
from .connection import Connection, connect, execute, frame
from .forget import erase, keyed_tables, remove_tweets, scrub
from .forget_names import blot_out_names

# Leaves room under 2 GB for Prefect and for the batches being read. DuckDB spills the rest.
MEMORY_LIMIT = "600MB"
MOST_THREADS = 4  # Each needs its share of that memory.
REPEATS_AT_A_TIME = 250_000


class Staging:
    """Nothing is stored until `merge`."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.is_writing = self.has_erased = False
        db.execute("SET memory_limit = ?", [MEMORY_LIMIT])
        db.execute("SET threads = ?", [min(MOST_THREADS, pl.thread_pool_size())])
        execute(db, "import/begin")

    def imported(self) -> dict[str, dict[str, Any]]:
        return {row["import_id"]: row for row in frame(self.db, "import/known").to_dicts()}

    def add(self, tweets: pl.DataFrame, sightings: pl.DataFrame | None = None) -> None:
        """Stage tweets. By default each handle counts as seen when its last tweet was posted."""
        if sightings is None:
            sightings = tweets.group_by("author", "handle").agg(pl.max("created_at"))
        # Arrow's newest layout is Polars' own, so the text is not copied on the way.
        self.db.register("batch", tweets.to_arrow(compat_level=pl.CompatLevel.newest()))
        execute(self.db, "import/stage", sightings=sightings)

    def add_faults(self, batch: Batch, import_id: str = "", file: str = "") -> None:
        removals = [(id, "deleted") for id in batch.deleted]
        removals += [(id, "edited") for id in batch.superseded]
        if removals or batch.unreadable:
            execute(
                self.db,
                "import/stage_faults",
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
        revealed = frame(db, "import/authors", withdrawn=list(withdrawn))
        unwanted = frame(db, "import/unwanted")
        deleted = unwanted.filter(cause="deleted").select("tweet_id")
        self.has_erased = bool(len(revealed) or len(deleted))
        removed = erase(db, revealed, deleted) if self.has_erased else 0
        removed += remove_tweets(db, unwanted.filter(cause="edited"))
        self._follow_renames()
        before = self._totals()
        execute(db, "import/drop_forgotten", **before)
        allowed = self._totals()["staged"]
        self._store()
        after = self._totals()
        new = max(0, after["stored"] - before["stored"])
        return Counter(
            new=new,
            replies=max(0, after["replies"] - before["replies"]),
            duplicate=allowed - new,
            forgotten=before["staged"] - allowed,
            removed=removed,
        )

    def _store(self) -> None:
        parts = math.ceil(frame(self.db, "import/find_repeats").item() / REPEATS_AT_A_TIME)
        execute(self.db, "import/insert_new")
        for part in range(parts):
            execute(self.db, "import/settle_repeats", part=part, parts=parts)
        if frame(self.db, "import/has_both_ids").item():
            remove_tweets(self.db, frame(self.db, "import/twins"))
        execute(self.db, "import/accounts")

    def _totals(self) -> dict[str, Any]:
        return frame(self.db, "import/totals").row(0, named=True)

    def _follow_renames(self) -> None:
        """A user known only by handle keeps their tags when their account id turns up."""
        if frame(self.db, "import/rename").is_empty():
            return
        for table in set(keyed_tables(self.db, "user_id")) - {'"internal"."sightings"'}:
            self.db.execute(
                f"UPDATE {table} SET user_id = new_id FROM renamed WHERE user_id = old_id"
            )

    def record(self, files: list[dict[str, Any]]) -> None:
        execute(self.db, "import/record", files=pl.DataFrame(files))


@contextmanager
def staging(workspace: Workspace) -> Iterator[Staging]:
    """Everything that the body merges is kept, or nothing is."""
    with connect(workspace) as db:
        stage = Staging(db)
        yield stage
        if stage.has_erased:
            blot_out_names(db)
        if stage.is_writing:
            db.commit()
    if stage.has_erased:
        scrub(workspace)
