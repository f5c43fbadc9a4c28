"""Adding tweets: they are staged in temporary tables, then merged in one transaction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl

from ..sources.batch import Batch
from ..workspace import Workspace
from .connection import Connection, connect, execute, frame
from .forget import erase, keyed_tables, remove_tweets, scrub

# Leaves room under 2 GB for Prefect and for the batches being read. DuckDB spills the rest.
MEMORY_LIMIT = "900MB"


class Staging:
    """Nothing is stored until `merge`."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.has_erased = False
        db.execute("SET memory_limit = ?", [MEMORY_LIMIT])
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

    def merge(self, withdrawn: Sequence[str] = ()) -> Counter[str]:
        """Store what is staged. `new`, `duplicate` and `forgotten` add up to the staged tweets.

        The `withdrawn` users are removed, but may come back.
        """
        db = self.db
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
        repeats = frame(db, "import/find_repeats").item()
        execute(db, "import/insert_new")
        if repeats:
            execute(db, "import/settle_repeats")
        if frame(db, "import/has_both_ids").item():
            remove_tweets(db, frame(db, "import/twins"))
        execute(db, "import/accounts")
        after = self._totals()
        new = max(0, after["stored"] - before["stored"])
        return Counter(
            new=new,
            replies=max(0, after["replies"] - before["replies"]),
            duplicate=allowed - new,
            forgotten=before["staged"] - allowed,
            removed=removed,
        )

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
        db.begin()
        yield stage
        db.commit()
    if stage.has_erased:
        scrub(workspace)
