"""The tasks that train the recogniser, study it and run it over tweets."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from .crowd.records import Crowd
from .crowd.removal import Removal, removal_study
from .ner import promotion, versions
from .ner.conll import format_conll
from .ner.corpus import Material
from .ner.extraction import extract
from .ner.files import describe, write_text
from .ner.learning_curve import Point, learning_curve
from .ner.spans import Sentence
from .ner.store import WEIGHTS, load_model, save_model
from .ner.training import train
from .warehouse import ner as warehouse
from .workspace import Workspace

Progress = Callable[[float], None]
TWEETS_AT_ONCE = 20_000


@task(cache_policy=NO_CACHE)
def train_version(
    workspace: Workspace, material: Material, settings: dict[str, Any], progress: Progress
) -> tuple[str, dict[str, Any]]:
    """Train a model and store it under the next number. Gives that number and its card."""
    corpus, draft = material.corpus, workspace.scratch / "model"
    model = train(corpus.examples, corpus.labels, progress=progress, **settings)
    card = {
        "trained_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "data": material.sources,
        "sentences": len(corpus.examples),
        "held_out_sentences": len(material.held_out),
        "settings": settings,
        "scores": [score._asdict() for score in promotion.evaluate(model, material.held_out)],
    }
    save_model(model, card, draft)
    if material.held_out_of_files:
        write_text(draft / promotion.HELD_OUT, format_conll(material.held_out_of_files))
    return versions.add_version(workspace, draft), card


@task(cache_policy=NO_CACHE)
def compare_with_current(
    workspace: Workspace, name: str, material: Material
) -> promotion.Comparison | None:
    new, current = (versions.model_folder(workspace, x) for x in (name, ""))
    return promotion.compare(load_model(new), current, material.held_out, material.corpus.answers)


@task(cache_policy=NO_CACHE)
def extract_unread(workspace: Workspace, name: str, progress: Progress) -> dict[str, int]:
    """Each batch is stored as it is done, so a run that was stopped carries on from there."""
    folder = versions.model_folder(workspace, name)
    model, digest = load_model(folder), f"{name}:{describe(folder / WEIGHTS)['sha256'][:16]}"
    tweets, found = warehouse.unread_tweets(workspace, digest), 0
    for first in range(0, len(tweets), TWEETS_AT_ONCE):
        batch = tweets.slice(first, TWEETS_AT_ONCE)
        entities = extract(model, batch["text"].to_list())
        found += warehouse.add_entities(workspace, batch, entities, name, digest)
        progress((first + len(batch)) / len(tweets))
    return {"tweets read": len(tweets), "entities found": found}


@task(cache_policy=NO_CACHE)
def measure_curve(
    workspace: Workspace,
    material: Material,
    repeats: int,
    epochs: int | None,
    say: Callable[[str], None],
) -> list[Point]:
    points = []
    for point in learning_curve(material.corpus, material.held_out, repeats, epochs):
        say(f"{point.sentences:,} sentences: F1 {point.f1:.1f}")
        points.append(point)
    warehouse.replace_study(workspace, "learning_curve", points)
    return points


@task(cache_policy=NO_CACHE)
def measure_removals(
    workspace: Workspace,
    crowd: Crowd,
    test: Sequence[Sentence],
    counts: list[int],
    epochs: int | None,
    say: Callable[[str], None],
) -> list[Removal]:
    removals = []
    for removal in removal_study(crowd, test, counts, epochs):
        who = f"the {removal.removed} {len(removal.workers)}" if removal.workers else "nobody"
        standing = f" (agreement {removal.agreement:.2f})" if removal.workers else ""
        say(f"Removing {who}{standing}: F1 {removal.f1:.1f}")
        removals.append(removal)
    warehouse.replace_study(workspace, "worker_removals", removals)
    return removals
