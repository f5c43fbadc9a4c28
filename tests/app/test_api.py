"""The Python interface, as a script or a notebook uses it."""

import doctest
import importlib
import inspect
import re
import subprocess
import sys

import duckdb
import nbformat
import pandas as pd
import polars as pl
import pytest
from nbclient import NotebookClient

import fieldmarks
from tests.corpus import EXAMPLES, ROOT, spliced_rows, tag, timelines, write_csv

ORDER = ["user_id", "method", "rank"]
ILL = timelines(ann=["My diabetes is bad", "I hate my diabetes", "I love chess"] * 2)
WITH_EXAMPLES = [
    ".".join(["fieldmarks", *path.relative_to(ROOT).with_suffix("").parts])
    for part in ("app", "flows", "tasks")
    for path in sorted((ROOT / part).rglob("*.py"))
    if ">>> " in path.read_text()
]


def python(script, folder):
    done = subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_frames_and_paths_give_the_commands_tags(cli, workspace):
    cli("tag", EXAMPLES)
    with fieldmarks.open(workspace.root) as db:
        expected = db.sql("FROM user_tags").pl().sort(ORDER)
    assert fieldmarks.tag(EXAMPLES).sort(ORDER).equals(expected)
    assert fieldmarks.tag(pl.scan_csv(EXAMPLES)).collect().sort(ORDER).equals(expected)
    frame = pd.read_csv(EXAMPLES, parse_dates=["created_at"]).set_index("author")
    frame[7] = [1, "mixed"] * (len(frame) // 2)
    found = fieldmarks.tag(frame)
    assert isinstance(found, pd.DataFrame)
    assert pl.from_pandas(found).sort(ORDER).equals(expected)


def test_it_withholds_and_follows_a_workspaces_lists_without_writing_there(tmp_path):
    frame = pl.DataFrame(ILL)
    assert "diabetes" not in fieldmarks.tag(frame)["tag"]
    assert {"diabetes", "chess"} <= set(fieldmarks.tag(frame, keep_sensitive=True)["tag"])
    (tmp_path / "block.txt").write_text("chess")
    assert "chess" not in fieldmarks.tag(frame, workspace=tmp_path)["tag"]
    assert [path.name for path in tmp_path.iterdir()] == ["block.txt"]


def test_messages_name_keywords_and_following_them_works():
    frame = pl.DataFrame(ILL).rename({"text": "utterance"})
    with pytest.raises(fieldmarks.UserError, match=r"^The frame: .*text_column=") as caught:
        fieldmarks.tag(frame)
    assert "--" not in str(caught.value)
    assert fieldmarks.tag(frame, text_column="utterance", top=1)["rank"].max() == 1
    with pytest.warns(UserWarning, match="no author column"):
        fieldmarks.tag(pl.DataFrame({"text": ["I love chess"]}))


@pytest.mark.parametrize(
    ("tweets", "options", "said"),
    [
        (EXAMPLES, {"tpo": 3}, "tpo: No such setting"),
        (EXAMPLES, {"since": "31/05/2022"}, "year-month-day"),
        (EXAMPLES, {"since": "2999-01-01"}, "no tweets to tag"),
        (EXAMPLES, {"workspace": "no such folder"}, "no folder"),
        ("missing.csv", {}, "does not exist"),
        (pd.Series(["a text"]), {}, "frame of tweets"),
        (pl.DataFrame(ILL).clear(), {}, "holds no tweets"),
    ],
)
def test_bad_input_gets_a_message(tweets, options, said):
    with pytest.raises(fieldmarks.UserError, match=said):
        fieldmarks.tag(tweets, **options)


def test_entities_keep_their_rows_and_are_screened():
    texts = pd.Series([None, "🚲 Joined the Labour Party in London"], index=[5, 9])
    [(row, start, end)] = fieldmarks.entities(texts)[["row", "start_char", "end_char"]].values
    assert texts.iloc[row][start:end] == "London"
    assert "Labour Party" in fieldmarks.entities(texts[1:].tolist(), keep_sensitive=True)["text"]
    assert fieldmarks.entities([]).is_empty()


def test_open_is_read_only_and_sees_the_newest_run_beside_other_connections(workspace):
    tag(workspace, timelines(ann=["my kayak"]))
    with duckdb.connect(workspace.results, read_only=True), fieldmarks.open(workspace.root) as old:
        with pytest.raises(duckdb.Error, match="read-only"):
            old.execute("DELETE FROM tweets")
        tag(workspace, timelines(ann=["my kayak"], bo=["a dog"]))
        with fieldmarks.open(workspace.results) as new:
            assert [len(db.execute("FROM users").fetchall()) for db in (old, new)] == [1, 2]


def test_a_script_with_no_guard_uses_processes_and_no_prefect(tmp_path):
    path = write_csv(tmp_path / "t.csv", spliced_rows(6, 20, seed=0))
    (tmp_path / "script.py").write_text(
        "import sys, fieldmarks\nprint('once')\nfieldmarks.app.api.LONG_WORK = 100\n"
        "fieldmarks.tag('t.csv', shards=2, processes=2).write_parquet('tags')\n"
        "assert 'prefect' not in sys.modules and 'loky' in sys.modules"
    )
    done = python("script.py", tmp_path)
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("once\n", "Tagging 120 tweets: 100%")
    assert pl.read_parquet(tmp_path / "tags").equals(fieldmarks.tag(path))


def test_the_readmes_example_prints_what_it_shows(tmp_path):
    code, shown = re.search(
        r"```python\n(.*?)```\s+```text\n(.*?)```", (ROOT / "README.md").read_text(), re.S
    ).groups()
    (tmp_path / "example.py").write_text(code)
    assert python(tmp_path / "example.py", ROOT).stdout == shown


@pytest.mark.parametrize("name", ["tag", "categories", "entities", "open"])
def test_a_notebook_can_show_each_signature(name):
    assert "workspace" in inspect.signature(getattr(fieldmarks, name)).parameters


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_doctests(module):
    failed, attempted = doctest.testmod(importlib.import_module(module))
    assert (failed, attempted > 0) == (0, True)


def test_the_notebook_runs_from_top_to_bottom():
    notebook = nbformat.read(ROOT / "examples/tagging.ipynb", as_version=4)
    resources = {"metadata": {"path": ROOT / "examples"}}
    NotebookClient(notebook, resources=resources).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "pottery" in str(outputs)
    assert [output for output in outputs if output.get("name") == "stderr"] == []
