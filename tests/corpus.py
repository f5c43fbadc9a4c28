"""Invented tweets for tests, and a way to tag them without Prefect."""

import csv
import random
from pathlib import Path

import duckdb

from fieldmarks.tasks.core.settings import load_settings
from fieldmarks.tasks.db.publish import publish
from fieldmarks.tasks.ingest.importing import add_files
from fieldmarks.tasks.ingest.options import ImportOptions
from fieldmarks.tasks.tagging.pipeline import retag
from fieldmarks.tasks.tagging.recipe import load_recipe

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples/tweets.csv"
RESULT_TABLES = ["users", "tweet_status", "tokens", "user_stems", "idf", "user_tags", "tag_tweets"]


def example_rows():
    with EXAMPLES.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def timelines(**texts):
    """Rows for timelines(handle=[text, ...]), a tweet every other day."""
    pairs = [(handle, text) for handle, own in texts.items() for text in own]
    return [
        {"id": 1 + i, "author": handle, "created_at": day(2 * i), "text": text}
        for i, (handle, text) in enumerate(pairs)
    ]


def day(number):
    return f"{2020 + number // 336}-{1 + number // 28 % 12:02}-{1 + number % 28:02}T12:00:00Z"


def spliced_rows(users, tweets, seed):
    """Many users, whose tweets each join halves of two examples."""
    rng, texts = random.Random(seed), [row["text"].split() for row in example_rows()]

    def text():
        return " ".join(rng.choice(texts)[:6] + rng.choice(texts)[-6:])

    return timelines(**{f"user{n}": [text() for _ in range(tweets)] for n in range(users)})


def tag(workspace, rows=(), **settings):
    """Import, tag and publish in this process. Returns how many tweets were POS-tagged."""
    workspace.scratch.mkdir(exist_ok=True)
    if rows:
        path = write_csv(workspace.root.parent / "tweets.csv", rows)
        add_files(workspace, [path], ImportOptions())
    recipe = load_recipe(workspace.root, load_settings(workspace, processes=1, **settings))
    tagged = retag(workspace, recipe, lambda *_: None)
    publish(workspace)
    return tagged


def snapshot(workspace):
    """Every published row that tagging decides."""
    with duckdb.connect(workspace.results, read_only=True) as db:
        return {name: db.execute(f"FROM {name} ORDER BY ALL").fetchall() for name in RESULT_TABLES}
