"""Results are redone when the code that made them changes, and not for a comment."""

import shutil

import pytest

from fieldmarks import sql
from fieldmarks.tasks.core import digests
from fieldmarks.tasks.tagging.recipe import RANKING
from tests.corpus import ROOT, tag, timelines

STEPS = ("text.clean", "text.candidates", "tagging.shard")


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """edit(path, old, new) changes a copy of the source, and gives the steps to be redone."""
    monkeypatch.setattr(digests, "TASKS", shutil.copytree(ROOT / "tasks", tmp_path / "tasks"))

    def today():
        digests.read_module.cache_clear()
        digests.code_digest.cache_clear()
        return {step: digests.code_digest(step) for step in STEPS}

    def change(name, old, new):
        before, path = today(), digests.TASKS / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
        return [step for step, digest in today().items() if digest != before[step]]

    yield change
    monkeypatch.undo()
    today()


def test_only_the_steps_that_a_change_reaches_are_redone(edit):
    assert edit("text/clean.py", '"""From a', '# A remark.\n"""Reworded: from a') == []
    assert edit("text/data/slang.txt", "[", "; A remark.\n[") == []
    assert edit("text/candidates.py", '"porter"', '"english"') == list(STEPS[1:])
    assert edit("text/clean.py", 'GAP = "~"', 'GAP = "^"') == list(STEPS[::2])
    assert edit("tagging/textrank.py", "DAMPING = 0.85", "DAMPING = 0.8") == [STEPS[2]]


def test_every_shipped_file_that_tagging_reads_is_digested():
    shipped = {path for path in (ROOT / "tasks").glob("*/data/**/*.*") if "ner" not in path.parts}
    assert shipped - set(digests.dependencies(*STEPS, *RANKING)[1]) == set()


def test_a_new_idf_formula_is_applied_without_tagging_again(
    workspace, tmp_path, monkeypatch, published
):
    tag(workspace, timelines(ann=["my kayak"], bo=["a dog"]))
    monkeypatch.setattr(sql, "FOLDER", shutil.copytree(ROOT / "sql", tmp_path / "sql"))
    (sql.FOLDER / "tagging/idf.sql").write_text(sql.query("tagging/idf").replace("ln((", "log2(("))
    assert tag(workspace) == 0
    assert published(workspace, "SELECT DISTINCT idf FROM idf") == [(1.0,)]
