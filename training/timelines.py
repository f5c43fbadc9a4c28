"""The tuning accounts' timelines, as the ranker sees them."""

from pathlib import Path

import polars as pl

from fieldmarks.tasks.core.settings import Settings
from fieldmarks.tasks.core.shard_files import read_tweets
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.ingest.importing import add_files
from fieldmarks.tasks.ingest.options import ImportOptions
from fieldmarks.tasks.tagging.analyse import analyse
from fieldmarks.tasks.tagging.queries import plan_shards
from fieldmarks.tasks.tagging.recipe import load_recipe
from fieldmarks.tasks.tagging.tokens import Tokens, read_tokens
from fieldmarks.tasks.workspace import Workspace

from .corpora import read_timelines


def analysed(tables: dict[str, pl.DataFrame], workspace: Workspace) -> pl.DataFrame:
    """Import each table into a new workspace, and preprocess them all as one shard."""
    migrate(workspace)
    files = [workspace.root / f"{name}.parquet" for name in tables]
    for path in files:
        tables[path.stem].write_parquet(path)
    add_files(workspace, files, ImportOptions())
    recipe = load_recipe(workspace.root, Settings(shards=1))
    [shard] = plan_shards(workspace, recipe, 1).shards
    return analyse(read_tweets(shard), recipe)


def analysed_timelines(data: Path, work: Path, *, held_out: bool = False) -> pl.DataFrame:
    """Both timeline files' accounts on one side of the split, preprocessed. Kept in `work`."""
    workspace = Workspace(work.resolve() / ("held-out" if held_out else "tuning"))
    kept = workspace.root / "analysed.parquet"
    if not kept.exists():
        names = ("posts", "everyday")
        tables = {name: read_timelines(data, name, held_out=held_out) for name in names}
        analysed(tables, workspace).write_parquet(kept)
    return pl.read_parquet(kept)


def tuning_tokens(data: Path, work: Path) -> Tokens:
    return read_tokens(analysed_timelines(data, work))
