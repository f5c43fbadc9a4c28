import json
import subprocess
import sys

import pytest

from fieldmarks.tasks.db.results import open_results
from tests.corpus import EXAMPLES, example_rows, tag, timelines, write_csv


@pytest.fixture
def launch():
    """Here each command is a process of its own."""
    return lambda command: subprocess.run(command, capture_output=True, text=True)


def test_tag_reports_progress_counts_tags_and_provenance(cli, workspace, published):
    done = cli("tag", EXAMPLES, "--top", 4)
    assert "Tagged shard 1 of 1" in done.stderr
    assert "wren_velodrome" in done.stdout
    assert str(workspace.results) in done.stdout
    assert published(workspace, "SELECT DISTINCT max(rank) FROM user_tags GROUP BY method") == [
        (4,)
    ]

    cli("tag", EXAMPLES, "--top", 4)
    runs = published(
        workspace, "SELECT inputs, settings, versions, counts FROM runs ORDER BY started_at"
    )
    (inputs, settings, versions, counts), (*_, again) = (map(json.loads, run) for run in runs)
    assert (len(inputs[0]["sha256"]), settings["top"]) == (64, 4)
    assert {"stanza", "tagging", "fieldmarks"} <= versions.keys()
    parts = ["tweets used for tags", "left out: replies", "left out: non-English"]
    assert sum(counts[part] for part in parts) == counts["records read"] == len(example_rows())
    assert (again["tweets in the workspace"], again["users ranked in this run"]) == (102, 0)


def test_one_user_gets_textrank_tags_and_is_told_why_tfidf_has_none(cli, tmp_path):
    done = cli("tag", write_csv(tmp_path / "one.csv", timelines(ann=["my kayak", "two kayaks"])))
    assert "TF-IDF has no tags" in done.stdout
    shown = cli("show", "ann").stdout
    assert "textrank: kayak" in shown
    assert "every IDF is zero" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "nowhere.csv"], "nowhere.csv: No such file"),
        (["tag", "{empty}"], "empty"),
        (["tag", EXAMPLES, "--text-column", "body"], "body"),
        (["tag", EXAMPLES, "--top", "99999"], "top: Input should be less"),
        (["ner", "curve", "--repeats", "1"], "fieldmarks: repeats: Input should be greater"),
        (["tag"], "no tweets to tag"),
        (["tag", EXAMPLES, "--since", "2030-01-01"], "They run from 2026-01"),
        (["tag", "--workspace", "{empty}"], "must be a folder"),
        (["ner", "extract"], "has no tweets"),
        (["show", "ann"], "No results in"),
    ],
)
def test_mistakes_get_a_plain_message(cli, workspace, tmp_path, arguments, message):
    (tmp_path / "a.csv").touch()
    done = cli(*(str(a).format(empty=tmp_path / "a.csv") for a in arguments), check=False)
    assert done.returncode == 1
    assert message in done.stderr.splitlines()[-1]
    assert not workspace.results.exists()


def test_a_misspelt_name_in_the_settings_is_pointed_out(cli, workspace):
    (workspace.root / "settings.toml").write_text('english_users = ["@Lucia_Huerta", "luciaa"]')
    assert "names users who are not here: luciaa\n" in cli("tag", EXAMPLES).stdout


def test_show_and_sql(cli, workspace):
    rows = example_rows()
    rows[0]["text"] += " \x1b[2J"
    tag(workspace, rows)
    shown = cli("show", "@Wren_Velodrome", "--tweets", 9).stdout
    assert "confidence" in shown
    assert "first race of the winter league" in shown
    assert "\x1b" not in shown
    assert "not an English user" in cli("show", "lucia_huerta").stdout
    assert "Did you mean wren_velodrome?" in cli("show", "wren_velodrom", check=False).stderr
    assert cli("sql", "SELECT count(*) AS n FROM users").stdout.split() == ["n", "-", "5"]
    first = cli("sql", "SELECT min(created_at) AS first FROM tweets", "--json").stdout
    assert json.loads(first)["first"].startswith("2026-01")
    assert "read-only" in cli("sql", "DELETE FROM tweets", check=False).stderr


def test_show_and_sql_import_nothing_heavy(workspace):
    tag(workspace, timelines(ann=["my kayak"]))
    script = (
        "import sys; from fieldmarks.app.cli import main\n"
        "for command in (['show', 'ann'], ['sql', 'FROM tweets']):\n"
        "    assert main([*command, '--workspace', sys.argv[1]]) == 0\n"
        "assert not {'prefect', 'torch', 'polars'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, workspace.root]).returncode == 0


def test_queries_download_no_extension(workspace):
    tag(workspace, timelines(ann=["my kayak"]))
    with open_results(workspace) as db:
        setting = db.execute("SELECT current_setting('autoinstall_known_extensions')").fetchall()
    assert setting == [(False,)]
