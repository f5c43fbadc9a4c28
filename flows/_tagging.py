"""Bringing every user's tags up to date: the step that several flows share."""

from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from prefect.futures import as_completed

from ..tasks.errors import UserError
from ..tasks.recipe import Recipe, load_recipe
from ..tasks.settings import load_settings, write_templates
from ..tasks.tagging import plan_shards, store_tags, tag_shard
from ..tasks.warehouse.shards import totals
from ._audiences import update_audiences
from ._run import Run, say
from ._runners import process_count, shard_runner

ATTEMPTS = 3
ONE_USER = (
    "TF-IDF has no tags: with one English user every word's IDF is ln(1/1) = 0. "
    "The other methods need no second user."
)


def read_recipe(run: Run, **overrides: Any) -> Recipe:
    write_templates(run.workspace)
    recipe = load_recipe(run.workspace, load_settings(run.workspace, **overrides))
    # Counted, not named: a user who is forgotten later must not linger in `runs`.
    named = ("english_users", "foreign_users")
    run.settings |= {k: len(v) if k in named else v for k, v in recipe.settings}
    run.versions |= {step: getattr(recipe, step) for step in ("cleaning", "tagging", "ranking")}
    return recipe


def work_shards(run: Run, shards: list[Path], recipe: Recipe, tagged: dict[Path, int]) -> None:
    """Tag the shards that are not in `tagged`, which gains each one as it ends."""
    due = [shard for shard in shards if shard not in tagged]
    with shard_runner(recipe.settings, len(shards)) as runner:
        futures = {runner.submit(tag_shard, {"shard": s, "recipe": recipe}): s for s in due}
        for future in as_completed(list(futures)):
            tagged[futures[future]] = future.result()
            share = len(tagged) / len(shards)
            run.progress(15 + 70 * share, f"Tagged shard {len(tagged)} of {len(shards)}")


def run_shards(run: Run, shards: list[Path], recipe: Recipe) -> int:
    """How many tweets were POS-tagged. A dead process breaks its pool, so a new one takes over."""
    tagged: dict[Path, int] = {}
    for _ in range(ATTEMPTS):
        try:
            work_shards(run, shards, recipe, tagged)
            return sum(tagged.values())
        except BrokenProcessPool:
            say("A shard process died; carrying on with new ones")
    raise UserError(
        "Shard processes keep dying, most likely for lack of memory. Lower `processes` or raise "
        "`shards` in settings.toml, and run again: the finished shards are kept."
    )


def update_tags(run: Run, recipe: Recipe | None = None) -> None:
    """Tag the users whose tweets or settings changed, by default as the workspace is set."""
    recipe = recipe or read_recipe(run)
    plan = plan_shards(run.workspace, recipe, process_count(recipe.settings))
    tagged = 0
    if plan.shards:
        run.progress(15, f"Tagging {plan.users:,} new or changed users")
        tagged = run_shards(run, plan.shards, recipe)
    if plan.is_needed:
        run.progress(90, "Storing tokens, IDF and TF-IDF")
        store_tags(run.workspace, plan, recipe)
    update_audiences(run, plan.is_needed)
    run.counts |= totals(run.workspace)
    run.counts |= {"tweets POS-tagged in this run": tagged, "users ranked in this run": plan.users}
    if run.counts["English users"] == 1:
        run.notes.append(ONE_USER)
