"""The schema, its migrations, and publishing under an analyst's feet."""

import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

from fieldmarks import sql
from fieldmarks.tasks.db import migrations
from fieldmarks.tasks.db.connection import connect
from fieldmarks.tasks.db.publish import publish
from tests.corpus import EXAMPLES, snapshot, tag, timelines

TWEETS = "SELECT text FROM tweets ORDER BY text"


@contextmanager
def analyst(path, read_only):
    """Another process with the file open. Gives a function that runs a statement there."""
    script = (
        "import duckdb, sys\n"
        f"db = duckdb.connect(sys.argv[1], read_only={read_only})\n"
        "for line in sys.stdin: print(db.execute(line).fetchall(), flush=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as process:

        def ask(statement):
            print(statement, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield ask
        process.kill()


@pytest.mark.parametrize("read_only", [True, False])
def test_an_open_connection_neither_blocks_nor_breaks_a_run(workspace, published, read_only):
    rows = timelines(ann=["a kayak", "a tent"])
    tag(workspace, rows[:1])
    workspace.results.chmod(0o644)
    with analyst(workspace.results, read_only) as ask:
        assert ask(TWEETS) == "[('a kayak',)]"
        tag(workspace, rows)
        assert ask(TWEETS) == "[('a kayak',)]"
        if not read_only:
            assert ask("DELETE FROM tweets") == "[(1,)]"
        assert published(workspace, TWEETS) == [("a kayak",), ("a tent",)]
    assert published(workspace, TWEETS) == [("a kayak",), ("a tent",)]


def test_every_public_column_has_a_comment(workspace, published):
    publish(workspace)
    columns = """SELECT table_name, column_name FROM duckdb_columns()
                 WHERE NOT internal AND schema_name = 'main' AND (comment IS NULL) = ?"""
    assert published(workspace, columns, True) == []
    assert ("user_tags", "score") in published(workspace, columns, False)


def test_results_use_the_storage_format_of_duckdb_1(workspace):
    tag(workspace, timelines(ann=["a kayak"]))
    header = workspace.results.read_bytes()[8:20]
    assert (header[:4], int.from_bytes(header[4:], "little")) == (b"DUCK", 64)


def test_a_new_migration_keeps_the_data_and_a_failed_one_changes_nothing(
    workspace, tmp_path, monkeypatch, published
):
    tag(workspace, timelines(ann=["a kayak"]))
    before, later = snapshot(workspace), tmp_path / "900_later.sql"
    monkeypatch.setattr(migrations, "migrations", lambda: sql.migrations() | {900: later})
    later.write_text("DELETE FROM tweets; CREATE TABLE later (x INTEGER); SELECT error('no');")
    with pytest.raises(duckdb.Error):
        migrations.migrate(workspace)
    later.write_text("CREATE TABLE later (x INTEGER);")
    migrations.migrate(workspace)
    publish(workspace)
    assert snapshot(workspace) == before
    assert published(workspace, "SELECT max(version) FROM schema_version") == [(900,)]


def test_a_lost_private_database_is_restored_from_the_results(workspace, published):
    tag(workspace, timelines(ann=["a kayak"]))
    workspace.database.unlink()
    migrations.migrate(workspace)
    assert tag(workspace) == 0
    assert published(workspace, TWEETS) == [("a kayak",)]


def test_a_newer_workspace_is_refused_untouched(cli, workspace):
    with connect(workspace) as db:
        db.execute("INSERT INTO schema_version VALUES (999, 'future', '9.0', now())")
    publish(workspace)

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in workspace.root.rglob("*")}

    before = contents()
    for command in (["tag", EXAMPLES], ["serve"]):
        assert "newer Fieldmarks" in cli(*command, check=False).stderr
    assert contents() == before
