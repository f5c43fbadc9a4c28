"""The labelling loop: answers in, a new model, and the next tweets out."""

from prefect import flow
from prefect.utilities.annotations import quote

from ..tasks.annotation.rules import Rules, load_rules
from ..tasks.annotation.stopping import Round
from ..tasks.annotation.store import store_file
from ..tasks.crowd.records import Crowd
from ..tasks.labelling import measure_gain, queue_round, take_in_answers
from ..tasks.ner import versions
from ..tasks.warehouse.annotation import load_rounds
from ..tasks.warehouse.crowd import load_crowd
from ._consensus import current_consensus
from ._record import Run, say
from ._run import WorkspaceFolder, find_workspace, workspace_run
from ._training import read_material, train_as_before

NO_PAGE = "Skipped: nothing has been labelled here. Start with `fieldmarks crowd serve`."


@flow
def continue_labelling(workspace: WorkspaceFolder = None) -> Run:
    """Take in the annotation page's answers, retrain, and queue the most instructive tweets."""
    if not store_file(found := find_workspace(workspace)).exists():
        say(NO_PAGE)
        return Run(found)
    with workspace_run(workspace) as run:
        rules = load_rules(run.workspace)
        run.settings["annotation"] = rules.model_dump(exclude={"completion_code"})
        run.progress(2, "Taking in answers")
        changes, waiting = take_in_answers(run.workspace)
        run.counts |= {k: changes[k] for k in ("answers added", "gold answers added")}
        crowd = load_crowd(run.workspace)
        now = retrain(run, rules, crowd)
        if waiting > rules.round_size // 2:
            run.notes.append(f"Queued nothing: {waiting:,} tweets are still waiting for workers.")
        else:
            next_round(run, rules, crowd, now)
    return run


def retrain(run: Run, rules: Rules, crowd: Crowd) -> Round:
    """The round so far: its labels, and a model that has learnt them if they are enough."""
    items = len({answer.item_id for answer in crowd.answers} | crowd.gold.keys())
    if name := versions.trained_on(run.workspace, crowd.fingerprint()):
        return Round(items, name)
    corpus = current_consensus(run, crowd).corpus().split()[0] if items else None
    if items < rules.fewest_to_train or not corpus or not any(x.spans for x in corpus.answers):
        run.notes.append(
            f"No model yet: {items:,} tweets are labelled, and training starts at "
            f"{rules.fewest_to_train:,}, some with entities."
        )
        return Round(items)
    train_as_before(run, crowd)
    return Round(items, run.versions["recogniser"])


def next_round(run: Run, rules: Rules, crowd: Crowd, now: Round) -> None:
    past = [Round(**row) for row in load_rounds(run.workspace)]
    if now.model and past and past[-1].model == now.model:
        now = past[-1]
    elif now.model:
        run.progress(90, "Measuring what the last labels added")
        files, held_out, _ = versions.current_training(run.workspace)
        material = read_material(Run(run.workspace), files, crowd, held_out)
        now = measure_gain(run.workspace, now, quote(material))  # type: ignore[call-overload]
    run.progress(95, "Choosing tweets")
    now = queue_round(run.workspace, rules, now, past)
    run.counts["tweets queued"] = now.queued
    if now.gain is not None:
        run.notes.append(f"The last doubling changed F1 by {now.gain:+.1f} ± {now.error:.1f}.")
    run.notes.append(now.explain())
