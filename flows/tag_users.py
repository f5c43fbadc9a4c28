"""The main job: files of tweets in, each user's tags out."""

from datetime import date
from pathlib import Path
from typing import Annotated

from prefect import flow
from pydantic import Field

from ..tasks.core.counts import Count
from ..tasks.core.errors import UserError
from ..tasks.core.settings import Reposts
from ..tasks.tagging.queries import refuse_empty_range, unknown_names
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .steps.importing import NO_OPTIONS, FileOptions, add_files
from .steps.tagging import read_recipe, update_tags


def setting(meaning: str, **bounds: int) -> object:
    return Field(description=f"{meaning} None uses settings.toml.", **bounds)  # type: ignore[call-overload]


@flow
def tag_users(
    files: Annotated[
        list[Path], Field(description="Files or folders of tweets to import first, if any.")
    ] = [],  # noqa: B006 - Prefect copies it, and its form needs a list to add to
    top: Annotated[int | None, setting("Tags kept for each user and method.", ge=1)] = None,
    reposts: Annotated[Reposts | None, setting("Whether reposts count as own words.")] = None,
    since: Annotated[date | None, setting("The first day whose tweets are used.")] = None,
    until: Annotated[date | None, setting("The last day whose tweets are used.")] = None,
    keep_sensitive: Annotated[
        bool | None, setting("Publish tags that name a sensitive attribute.")
    ] = None,
    tagger: Annotated[str | None, setting("A Stanza English POS package or .pt file.")] = None,
    shards: Annotated[int | None, setting("How many parts to split users into.", ge=1)] = None,
    options: FileOptions = NO_OPTIONS,
    workspace: WorkspaceFolder = None,
) -> Run:
    """Import any files, tag every user, and publish the results."""
    with workspace_run(workspace) as run:
        recipe = read_recipe(
            run,
            top=top,
            reposts=reposts,
            since=since,
            until=until,
            keep_sensitive=keep_sensitive,
            tagger=tagger,
            shards=shards,
        )
        if files:
            run.progress(2, "Importing")
            add_files(run, files, options)
        refuse_empty_range(run.workspace, recipe.settings)
        if unknown := unknown_names(run.workspace, recipe.settings):
            run.notes.append(f"settings.toml names users who are not here: {', '.join(unknown)}")
        update_tags(run, recipe)
        if not run.counts[Count.TWEETS_STORED]:
            raise UserError(f"{run.workspace.root} has no tweets to tag. Name a file to import.")
    return run
