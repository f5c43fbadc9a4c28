"""The tasks that train the recogniser and run it. Each imports torch only if it needs it."""

from __future__ import annotations

import pickle
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run

from ..core.settings import Settings
from ..core.shard_files import ENTITIES, read_tweets, shard_count, write_whole
from ..core.tasks import REPEATABLE
from ..db.forgotten_names import without_forgotten_files
from ..spans.conll import format_conll
from ..spans.files import describe, write_text
from ..workspace import Workspace
from . import queries, versions
from .corpus import Material
from .versions import ENCODER, WEIGHTS, model_folder

if TYPE_CHECKING:
    from .promotion import Comparison

Progress = Callable[[float], None]
# An encoder is a hundred times slower.
TWEETS_PER_SHARD, TWEETS_PER_ENCODER_SHARD = 50_000, 2_000


@dataclass(frozen=True)
class Extraction:
    model: Path
    digest: str
    tweets: int
    shards: list[Path]


@task(cache_policy=NO_CACHE)
def train_version(
    workspace: Workspace, material: Material, settings: dict[str, Any], progress: Progress
) -> tuple[str, dict[str, Any]]:
    """Train a model and store it under the next number. Gives that number and its card."""
    from . import promotion
    from .store import save_model
    from .training import train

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
def compare_with_current(workspace: Workspace, name: str, material: Material) -> Comparison | None:
    from . import promotion
    from .store import load_model

    new, current = (versions.model_folder(workspace, x) for x in (name, ""))
    return promotion.compare(load_model(new), current, material.held_out, material.corpus.answers)


@task(cache_policy=NO_CACHE)
def plan_extraction(
    workspace: Workspace, name: str, settings: Settings, processes: int
) -> Extraction:
    """Drop out-of-date entities, and split the tweets that the model has yet to read."""
    model = model_folder(workspace, name)
    digest = f"{name}:{describe(model / WEIGHTS)['sha256'][:16]}"
    if not (tweets := queries.drop_outdated(workspace, digest)):
        return Extraction(model, digest, 0, [])
    size = TWEETS_PER_ENCODER_SHARD if (model / ENCODER).is_dir() else TWEETS_PER_SHARD
    count = settings.shards or shard_count(tweets, size, processes)
    return Extraction(model, digest, tweets, queries.export_unread(workspace, count))


@task(**REPEATABLE)
def extract_shard(shard: Path, model: Path) -> int:
    """Find the entities of a shard's tweets. Gives how many there are."""
    from .extraction import entity_parts
    from .store import load_model

    recogniser, tweets = load_model(model), read_tweets(shard).sort("user_id", "tweet_id")
    found = pl.concat(part for _, part in entity_parts(recogniser, tweets))
    write_whole(found, shard / ENTITIES)
    return len(found)


def write_trials(workspace: Workspace, trials: list[Callable[[], float]]) -> list[Path]:
    """A file each. Given the trial itself, Prefect would search its every token for futures."""
    paths = [workspace.scratch / f"trial-{uuid.uuid4().hex}" for _ in trials]
    for path, trial in zip(paths, trials, strict=True):
        path.write_bytes(pickle.dumps(trial))
    return paths


@task(**REPEATABLE)
def run_trial(shard: Path) -> float:
    """Train a model, and give its F1."""
    return float(pickle.loads(shard.read_bytes())())
