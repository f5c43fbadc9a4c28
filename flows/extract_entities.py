"""Entities of the stored tweets."""

from pathlib import Path

from prefect import flow

from ..tasks.core.counts import Count
from ..tasks.core.errors import UserError
from ..tasks.core.processes import process_count
from ..tasks.core.settings import load_settings
from ..tasks.ner.queries import add_entities, has_tweets
from ..tasks.ner.tasks import extract_shard, plan_extraction
from ..tasks.ner.versions import current_name
from ..tasks.screening.queries import screen_entities, stored_screen
from .runtime.record import Run
from .runtime.run import WorkspaceFolder, workspace_run
from .runtime.shards import run_shards


@flow
def extract_entities(workspace: WorkspaceFolder = None) -> Run:
    """Find the entities of the tweets that the current model has not read yet."""
    with workspace_run(workspace) as run:
        if not has_tweets(run.workspace):
            raise UserError(
                f"{run.workspace.root} has no tweets. Run `fieldmarks import FILE`, or name "
                "another folder with --workspace."
            )
        settings, screen = load_settings(run.workspace), stored_screen(run.workspace)
        run.versions["recogniser"] = name = current_name(run.workspace)
        run.progress(5, f"Finding entities (model: {name})")
        plan = plan_extraction(run.workspace, name, settings, process_count(settings))

        def store(shard: Path, done: int) -> None:
            """At once, so that a run that was stopped carries on from there."""
            add_entities(run.workspace, shard, name, plan.digest)
            total = len(plan.shards)
            run.progress(5 + 90 * done / total, f"Read shard {done} of {total}")

        found = run_shards(extract_shard, plan.shards, {"model": plan.model}, settings, store)
        screen_entities(run.workspace, screen)
        run.counts |= {Count.TWEETS_READ: plan.tweets, Count.ENTITIES_FOUND: sum(found)}
        if plan.tweets:
            run.notes.append('To see them: fieldmarks sql "SELECT * FROM entities"')
        else:
            run.notes.append("There are no new tweets. Add some with `fieldmarks import FILE`.")
    return run
