"""Sharing out a study's trainings, as shards."""

from collections.abc import Callable
from pathlib import Path

from ...tasks.core.settings import load_settings
from ...tasks.ner.tasks import run_trial, write_trials
from ..runtime.record import Run
from ..runtime.shards import run_shards


def run_trials(run: Run, trials: list[Callable[[], float]]) -> list[float]:
    def report(_: Path, done: int) -> None:
        run.progress(40 + 55 * done / len(trials), f"Trained model {done} of {len(trials)}")

    shards = write_trials(run.workspace, trials)
    return run_shards(run_trial, shards, {}, load_settings(run.workspace), report)
