"""The tasks that import crowd labels and find their consensus."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from .crowd.agreement import WorkerScore, score_workers
from .crowd.consensus import Consensus, aggregate
from .crowd.graph import WorkerGraph
from .crowd.reading import Labels, Options, read_labels
from .crowd.records import Crowd, Recipe
from .warehouse import crowd as warehouse
from .workspace import Workspace


@task(cache_policy=NO_CACHE)
def import_label_files(
    workspace: Workspace, files: list[Path], options: Options
) -> tuple[list[Labels], Counter[str]]:
    """Add the files' labels, all or none. Gives what each held, and the counts of them all."""
    read = [read_labels(path, options, partial(warehouse.tweet_texts, workspace)) for path in files]
    counts = warehouse.add_labels(workspace, read)
    for labels in read:
        counts.update(labels.counts)
    return read, counts


@task(cache_policy=NO_CACHE)
def find_consensus(
    workspace: Workspace, crowd: Crowd, recipe: Recipe, progress: Callable[[float], None]
) -> tuple[Consensus, list[WorkerScore], int]:
    """Score the workers and aggregate, and store both. Also gives the number of entities."""
    scores = score_workers(WorkerGraph.of(crowd), recipe.scoring)
    consensus = aggregate(
        crowd, scores, recipe.method, encoder=recipe.encoder or None, progress=progress
    )
    entities = warehouse.replace_consensus(workspace, consensus, scores, recipe)
    return consensus, list(scores.values()), entities
