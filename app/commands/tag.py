"""`fieldmarks tag`."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from cyclopts import Parameter

from ...tasks.db.results import open_results, rows
from ...tasks.workspace import Workspace
from ..runner import run_flow
from ..terminal import printable
from .imports import Reading, import_options
from .options import Count, Day, Here, existing, given, if_given

T = TypeVar("T")
PRELOAD = ("fieldmarks.tasks.text.compact_tagger", "fieldmarks.tasks.tagging.shard")
Setting = Annotated[T, Parameter(group="Until the next tag, in place of settings.toml")]


def tag(
    *files: Path,
    top: Setting[Count | None] = None,
    reposts: Setting[Literal["include", "exclude"] | None] = None,
    since: Setting[Day | None] = None,
    until: Setting[Day | None] = None,
    keep_sensitive: Setting[
        Annotated[bool | None, Parameter(negative="--no-keep-sensitive")]
    ] = None,
    tagger: Setting[str | None] = None,
    shards: Setting[Count | None] = None,
    reading: Reading | None = None,
    workspace: Here,
) -> None:
    """Import any files, tag every user, and publish the results.

    Args:
        files: Files, folders or zips.
        top: Tags for each user and method.
        reposts: Whether reposts count.
        since: The first day to use, as YYYY-MM-DD.
        until: The last day to use.
        keep_sensitive: Publish tags that name a sensitive attribute.
        tagger: `compact`, `compact-pipeline`, a Stanza English POS package, or a .pt file.
        shards: Parts to split users into.
    """
    if tagger and tagger.endswith(".pt"):
        tagger = str(if_given(Path(tagger)))
    chosen = given(top=top, reposts=reposts, since=since, until=until, tagger=tagger, shards=shards)
    chosen |= {"keep_sensitive": keep_sensitive, "options": import_options(reading)}
    run_flow("tag_users", workspace, PRELOAD, files=existing(files), **chosen)
    print_sample(workspace)


def print_sample(workspace: Workspace) -> None:
    with open_results(workspace) as db:
        users = rows(db, "tagging/sample_tags")
    width = max((len(user["handle"]) for user in users), default=0)
    lines = [f"  {user['handle']:<{width}}  {', '.join(user['tags'])}" for user in users]
    print("", *map(printable, lines), sep="\n")
    print(f"\nResults: {workspace.results}")
    print("Read them with `fieldmarks show HANDLE`, `fieldmarks sql QUERY` or any DuckDB client.")
