"""The task that runs one of a study's trials (ner/trials.py)."""

import pickle
import uuid
from collections.abc import Callable
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from .workspace import Workspace


def write_trials(workspace: Workspace, trials: list[Callable[[], float]]) -> list[Path]:
    """A file each. Given the trial itself, Prefect would search its every token for futures."""
    paths = [workspace.scratch / f"trial-{uuid.uuid4().hex}" for _ in trials]
    for path, trial in zip(paths, trials, strict=True):
        path.write_bytes(pickle.dumps(trial))
    return paths


@task(cache_policy=NO_CACHE)
def run_trial(shard: Path) -> float:
    """Train a model, and give its F1."""
    return float(pickle.loads(shard.read_bytes())())
