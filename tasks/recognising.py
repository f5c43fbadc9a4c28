"""The tasks that train the recogniser."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run

from .ner import promotion, versions
from .ner.conll import format_conll
from .ner.corpus import Material
from .ner.files import write_text
from .ner.store import load_model, save_model
from .ner.training import train
from .warehouse.forget_names import without_forgotten_files
from .workspace import Workspace

Progress = Callable[[float], None]


@task(cache_policy=NO_CACHE)
def train_version(
    workspace: Workspace, material: Material, settings: dict[str, Any], progress: Progress
) -> tuple[str, dict[str, Any]]:
    """Train a model and store it under the next number. Gives that number and its card."""
    corpus, draft = material.corpus, workspace.scratch / "model"
    model = train(corpus.examples, corpus.labels, progress=progress, **settings)
    card = {
        "trained_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "run_id": flow_run.id,
        "data": without_forgotten_files(workspace, material.sources),
        "sentences": len(corpus.examples),
        "held_out_sentences": len(material.held_out),
        "settings": settings,
        "scores": [score._asdict() for score in promotion.evaluate(model, material.held_out)],
    }
    save_model(model, card, draft)
    if material.held_out_of_files:
        write_text(draft / versions.HELD_OUT, format_conll(material.held_out_of_files))
    return versions.add_version(workspace, draft), card


@task(cache_policy=NO_CACHE)
def compare_with_current(
    workspace: Workspace, name: str, material: Material
) -> promotion.Comparison | None:
    new, current = (versions.model_folder(workspace, x) for x in (name, ""))
    return promotion.compare(load_model(new), current, material.held_out, material.corpus.answers)
