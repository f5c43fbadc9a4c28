"""Bringing every user's tags up to date: the step that several flows share."""

from pathlib import Path
from typing import Any

from ...tasks.core.counts import Count
from ...tasks.core.processes import process_count
from ...tasks.core.settings import Settings, filed_settings, load_settings, write_templates
from ...tasks.db.in_force import KEPT_OPTIONS, kept_options
from ...tasks.screening.queries import screen_entities
from ...tasks.tagging.queries import days_used, totals
from ...tasks.tagging.recipe import Recipe, load_recipe
from ...tasks.tagging.tasks import plan_shards, store_tags, tag_shard
from ..runtime.record import Run
from ..runtime.shards import run_shards
from .audiences import update_audiences

ONE_USER = (
    "TF-IDF has no tags: with one English user every word's IDF is ln(1/1) = 0. "
    "The other methods need no second user."
)


def read_recipe(run: Run, **overrides: Any) -> Recipe:
    write_templates(run.workspace)
    recipe = load_recipe(run.workspace.root, load_settings(run.workspace, **overrides))
    # Counted, not named: a user who is forgotten later must not linger in `runs`.
    named = ("english_users", "foreign_users")
    run.settings |= {k: len(v) if k in named else v for k, v in recipe.settings}
    steps = ("cleaning", "tagging", "ranking", "weighting", "lists")
    run.versions |= {step: getattr(recipe, step) for step in steps}
    filed = filed_settings(run.workspace)
    given = [name for name in KEPT_OPTIONS if overrides.get(name) is not None]
    run.settings["overridden"] = {name: filed.get(name) for name in given}
    return recipe


def recipe_as_before(run: Run) -> Recipe:
    """For a run that retags by itself: the workspace's settings, and the last `tag`'s options."""
    options = kept_options(run.workspace) or {}
    if kept := [f"{k} = {v}" for k, v in options.items() if v != Settings.model_fields[k].default]:
        run.notes.append(f"Kept from the last `tag`: {', '.join(kept)}.")
    return read_recipe(run, **options)


def retag_if_tagged(run: Run) -> None:
    if kept_options(run.workspace) is not None:
        update_tags(run, recipe_as_before(run))


def dates_used(run: Run, settings: Settings) -> str:
    first, last, undated = days_used(run.workspace)
    limits = [f"{name} {day}" for name in ("since", "until") if (day := getattr(settings, name))]
    found = [f"tweets from {first} to {last}"] * bool(first)
    found += [f"{undated:,} with no date"] * bool(undated)
    return f"Dates used: {', '.join(limits) or 'all'} ({' and '.join(found) or 'no tweets'})."


def update_tags(run: Run, recipe: Recipe) -> None:
    """Tag the users whose tweets or settings changed."""
    run.progress(10, "Looking for new or changed users")
    plan = plan_shards(run.workspace, recipe, process_count(recipe.settings))

    def report(_: Path, done: int) -> None:
        total = len(plan.shards)
        run.progress(15 + 70 * done / total, f"Tagged shard {done} of {total}")

    if plan.shards:
        run.progress(15, f"Tagging {plan.users:,} new or changed user{'s' * (plan.users > 1)}")
    tagged = run_shards(tag_shard, plan.shards, {"recipe": recipe}, recipe.settings, report)
    if plan.is_needed:
        run.progress(90, "Storing tokens, IDF and TF-IDF")
        store_tags(run.workspace, plan, recipe)
    update_audiences(run, plan.is_needed)
    screen_entities(run.workspace, recipe.screen)
    run.counts |= totals(run.workspace)
    run.counts |= {
        Count.TWEETS_TAGGED: sum(tagged),
        Count.USERS_RANKED: plan.users,
    }
    run.notes.append(dates_used(run, recipe.settings))
    if run.counts[Count.ENGLISH_USERS] == 1:
        run.notes.append(ONE_USER)
