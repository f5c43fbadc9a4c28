"""Rodrigues' crowd, its gold answers, and changed copies of it."""

import random
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from fieldmarks.tasks.crowd.queries import add_labels, load_crowd
from fieldmarks.tasks.crowd.reading import read_labels
from fieldmarks.tasks.crowd.records import Answer, Crowd
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.spans.conll import read_labelled
from fieldmarks.tasks.spans.spans import Sentence
from fieldmarks.tasks.workspace import Workspace

# The first 1,000 gold sentences were used for tuning.
REPORTED = slice(1000, 2800)


def rodrigues(data: Path) -> tuple[Crowd, list[Sentence]]:
    """The crowd as `crowd import` stores it, and the gold answers to its first items."""
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        migrate(workspace)
        add_labels(workspace, [read_labels(data / "crowd/rodrigues/answers.conll")])
        return load_crowd(workspace), read_labelled(data / "crowd/rodrigues/gold-first-2800.conll")


def with_idlers(crowd: Crowd, count: int) -> Crowd:
    """Add simulated workers who answer "no entities" to every item."""
    added = [Answer(item, f"idle {n}", []) for item in crowd.tokens for n in range(count)]
    return Crowd(crowd.tokens, crowd.answers + added)


def thinned(crowd: Crowd, count: int) -> Crowd:
    """Keep `count` of each item's answers, drawn at random."""
    by_item, rng = defaultdict(list), random.Random(0)
    for answer in crowd.answers:
        by_item[answer.item_id].append(answer)
    kept = (rng.sample(answers, min(count, len(answers))) for answers in by_item.values())
    return Crowd(crowd.tokens, [answer for answers in kept for answer in answers])
