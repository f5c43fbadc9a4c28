"""The tasks that import crowd labels and find their consensus."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..core.counts import Count
from ..workspace import Workspace
from . import queries
from .agreement import score_workers
from .consensus import Consensus, aggregate
from .graph import WorkerGraph
from .labels import Labels
from .reading import Options, read_labels
from .records import Aggregation, Crowd


@task(cache_policy=NO_CACHE)
def import_label_files(
    workspace: Workspace, files: list[Path], options: Options
) -> tuple[list[Labels], Counter[Count]]:
    """Add the files' labels, all or none. Gives what each held, and the counts of them all."""
    read = [read_labels(path, options, partial(queries.tweet_texts, workspace)) for path in files]
    counts = queries.add_labels(workspace, read)
    for labels in read:
        counts.update(labels.counts)
    return read, counts


@task(cache_policy=NO_CACHE)
def find_consensus(
    workspace: Workspace, crowd: Crowd, aggregation: Aggregation, progress: Callable[[float], None]
) -> Consensus:
    """Score the workers and aggregate, and store both."""
    scores = score_workers(WorkerGraph.of(crowd), aggregation.scoring)
    consensus = aggregate(
        crowd, scores, aggregation.method, encoder=aggregation.encoder or None, progress=progress
    )
    queries.replace_consensus(workspace, consensus, scores, aggregation)
    return consensus
