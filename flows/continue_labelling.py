"""The labelling loop: answers in, a new model, and the next tweets out."""

from prefect import flow
from prefect.utilities.annotations import quote

from ..tasks.annotation.queries import load_rounds
from ..tasks.annotation.rules import Rules, load_rules
from ..tasks.annotation.stopping import Round
from ..tasks.annotation.store import store_file
from ..tasks.annotation.tasks import confirm_taken_in, measure_gain, queue_round, take_in_answers
from ..tasks.core.counts import Count
from ..tasks.crowd.queries import load_crowd
from ..tasks.crowd.records import Crowd
from ..tasks.ner import versions
from ..tasks.ner.corpus import Material
from .runtime.record import Run, say
from .runtime.run import WorkspaceFolder, find_workspace, workspace_run
from .steps.consensus import current_consensus
from .steps.training import judge, read_material, train_as_before

NO_PAGE = "Skipped: nothing has been labelled here. Start with `fieldmarks crowd serve`."


@flow
def continue_labelling(workspace: WorkspaceFolder = None) -> Run:
    """Take in the annotation page's answers, retrain, and queue the most instructive tweets."""
    if not store_file(found := find_workspace(workspace)).exists():
        say(NO_PAGE)
        return Run(found)
    with workspace_run(workspace) as run:
        rules = load_rules(run.workspace)
        run.settings["annotation"] = rules.model_dump(exclude={"completion_code", "completion_url"})
        run.progress(2, "Taking in answers")
        before = load_crowd(run.workspace)
        changes, waiting = take_in_answers(run.workspace)
        run.counts |= {k: changes[k] for k in (Count.ANSWERS_ADDED, Count.GOLD_ADDED)}
        crowd = load_crowd(run.workspace)
        now = retrain(run, rules, crowd, before)
        if waiting > rules.round_size // 2:
            run.notes.append(f"Queued nothing: {waiting:,} tweets are still waiting for workers.")
        else:
            next_round(run, rules, crowd, now)
        run.afterwards.append(lambda: confirm_taken_in(run.workspace))
    return run


def retrain(run: Run, rules: Rules, crowd: Crowd, before: Crowd) -> Round:
    """The round so far: its labels, and a model that has learnt them if they are enough.

    A model in use that learnt labels which have now been withdrawn gives way, whatever it scores.
    """
    corpus = current_consensus(run, crowd).corpus().split()[0]
    items = len({answer.item_id for answer in crowd.answers} | crowd.gold.keys())
    current = versions.current_name(run.workspace)
    from_crowd = versions.learnt_from_crowd(run.workspace, current)
    outdated = from_crowd and not crowd.includes(before)
    if name := versions.trained_on(run.workspace, crowd.fingerprint()):
        # Only as the labels return to that model's, so that a later `ner use` stands.
        if crowd != before and name != current:
            judge(run, name, material_of(run, crowd), force=from_crowd)
        return Round(items, name)
    if items >= rules.fewest_to_train and any(x.spans for x in corpus.answers):
        train_as_before(run, crowd, force=outdated)
        return Round(items, run.versions["recogniser"])
    run.notes.append(
        f"No model yet: {items:,} tweets are labelled, and training starts at "
        f"{rules.fewest_to_train:,}, some with entities."
    )
    if outdated:
        set_aside(run)
    return Round(items)


def set_aside(run: Run) -> None:
    """Go back to the newest model that owes nothing to the crowd."""
    current, names = versions.current_name(run.workspace), versions.model_names(run.workspace)
    name = next(x for x in reversed(names) if not versions.learnt_from_crowd(run.workspace, x))
    versions.make_current(run.workspace, name)
    run.notes.append(
        f"Model {current} learnt from labels that have been withdrawn, so model {name} is now in "
        f"use. To switch back: fieldmarks ner use {current}"
    )


def material_of(run: Run, crowd: Crowd) -> Material:
    """What training would read now. It stays out of the run's record."""
    files, held_out, _ = versions.current_training(run.workspace)
    return read_material(Run(run.workspace), files, crowd, held_out)


def next_round(run: Run, rules: Rules, crowd: Crowd, now: Round) -> None:
    past = [Round(**row) for row in load_rounds(run.workspace)]
    if now.model and past and past[-1].model == now.model:
        now = past[-1]
    elif now.model:
        run.progress(90, "Measuring what the last labels added")
        material = material_of(run, crowd)
        now = measure_gain(run.workspace, now, quote(material))  # type: ignore[call-overload]
    run.progress(95, "Choosing tweets")
    now = queue_round(run.workspace, rules, now, past)
    run.counts[Count.TWEETS_QUEUED] = now.queued
    if now.gain is not None:
        run.notes.append(f"The last doubling changed F1 by {now.gain:+.1f} ± {now.error:.1f}.")
    run.notes.append(now.explain())
