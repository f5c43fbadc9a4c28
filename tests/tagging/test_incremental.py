import random
import shutil

import pytest

from fieldmarks.tasks.core.settings import Settings
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.tagging.recipe import load_recipe
from fieldmarks.tasks.tagging.tasks import plan_shards, tag_shard
from fieldmarks.tasks.text.lists import DATA
from fieldmarks.tasks.workspace import Workspace
from tests.corpus import example_rows, snapshot, tag, timelines

EDITS = [
    ("slang.txt", "[content]\nkiln = oven\n[separable]\ncoffee"),
    ("slang.txt", ""),
    ("block.txt", "cycling\nPython"),
    ("merge.txt", "clay = porcelain, stoneware"),
    ("sensitive.txt", "chess"),
    ("settings.toml", 'reposts = "exclude"\ntop = 3'),
    ("settings.toml", 'foreign_users = ["mara_kilnworks"]\nenglish_users = ["lucia_huerta"]'),
    ("settings.toml", ""),
]


@pytest.mark.parametrize("seed", range(2))
def test_any_history_gives_the_results_of_a_run_from_scratch(workspace, tmp_path, seed):
    rng, rows, seen, files = random.Random(seed), example_rows(), [], {}
    # Enough Spanish, at some point, to tip an English user over the language filter.
    rows += [
        row | {"id": f"9{copy}{row['id']}", "author": "ada_finchcode"}
        for row in rows[-6:]
        for copy in range(3)
    ]
    for _ in range(5):
        batch = rng.sample(rows, rng.choice([0, 3, 40]) if seen else 30)
        seen += batch
        name, files[name] = rng.choice(EDITS)
        (workspace.root / name).write_text(files[name])
        tag(workspace, batch, shards=rng.randint(1, 3))

    fresh = Workspace(tmp_path / "fresh")
    migrate(fresh)
    for name, text in files.items():
        (fresh.root / name).write_text(text)
    tag(fresh, seen)
    assert snapshot(workspace) == snapshot(fresh)


def test_only_what_changed_is_tagged_again(workspace):
    rows = timelines(ann=["my kayak", "a velo in the shed", "the tent"], bo=["a dog", "a cat"])
    assert tag(workspace, rows[:-1]) == 4
    assert tag(workspace) == 0
    assert tag(workspace, rows) == 1
    assert tag(workspace, top=3) == 0
    (workspace.root / "slang.txt").write_text("[content]\nvelo = bicycle")
    assert tag(workspace) == 1
    for name in ("tagger.pt", "vectors.pt"):
        shutil.copy(DATA / name, workspace.root)
    assert tag(workspace, tagger="tagger.pt") == 5


def test_finished_shards_survive_interruptions_and_new_tweets(workspace, published):
    rows = example_rows()
    total = tag(workspace, rows[1:], foreign_users=[row["author"] for row in rows])
    recipe = load_recipe(workspace.root, Settings(shards=8))
    finished = tag_shard.fn(plan_shards.fn(workspace, recipe, 2).shards[0], recipe)
    finished += tag_shard.fn(plan_shards.fn(workspace, recipe, 2).shards[1], recipe)
    rest = tag(workspace, rows[:1], shards=3)
    [(used,)] = published(workspace, "SELECT count(*) FROM tweet_status WHERE status = 'used'")
    assert (total, finished > 0, finished + rest) == (0, True, used)
    assert not workspace.shards.exists()
