"""Fieldmarks deletes only what it wrote, and that as soon as it may no longer be shown."""

import pytest

from fieldmarks.flows.aggregate_crowd import aggregate_crowd
from fieldmarks.flows.forget import forget
from fieldmarks.flows.import_crowd import import_crowd
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.refresh import refresh
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.tasks.core.errors import UserError
from tests.db.helpers import HERS, ID, OTHERS, SECRET, command, holding, labels, readable, tweets
from tests.ingest.helpers import json_lines, write

pytestmark = pytest.mark.usefixtures("prefect_server")
ILL = [f",wren_velo,2024-03-0{day},My diabetes is bad" for day in range(3, 6)]


@pytest.fixture
def tagged(workspace, tmp_path):
    tag_users([tweets(tmp_path / "t.csv", HERS, *OTHERS, *ILL)], workspace=workspace.root)
    return workspace


def test_peoples_own_files_outlast_every_kind_of_run(tmp_path):
    root = tmp_path / "thesis"
    names = ["reports/thesis.docx", "reports/report.html", "published/results.xlsx"]
    names += ["published/results.1.duckdb", "private/diary.txt", "models/1/model.json"]
    own = [write(root / name, "mine") for name in names]
    notice = write(tmp_path / "n.jsonl", json_lines([{"delete": {"status": {"id_str": ID}}}]))
    import_tweets([tweets(tmp_path / "t.csv", HERS, *OTHERS)], workspace=root)
    import_tweets([notice], workspace=root)
    forget(["nobody", "wren_velo"], workspace=root)
    assert "not written by Fieldmarks" in refresh(root).notes[-1]
    assert [path.read_text() for path in own] == ["mine"] * len(own)
    assert (root / "private").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("name", ["results.duckdb", "private/scratch/notes.txt"])
def test_a_folder_where_a_run_would_replace_someones_file_is_refused(tmp_path, name):
    own = write(tmp_path / "thesis" / name, "mine")
    with pytest.raises(UserError, match="another"):
        import_tweets([tweets(tmp_path / "t.csv", HERS)], workspace=tmp_path / "thesis")
    assert own.read_text() == "mine"


def test_forgetting_deletes_our_files_wherever_they_are_in_the_workspace(tagged, tmp_path):
    root = tagged.root
    import_crowd([labels(tmp_path / "labels.csv", ("1", "ann", SECRET))], workspace=root)
    aggregate_crowd("majority", out=root / "consensus.conll", workspace=root)
    for line in ("report", f"report --out {root}/a/b.html", "export csv", "export parquet"):
        assert command(tagged, *line.split()) == 0
    assert command(tagged, "judge", "sample", root / "study", "--min-tweets", 1) == 0
    assert len(holding(tagged, SECRET)) > 4
    edited = write(tagged.reports / "export/users.csv", "my notes")
    said = " ".join(forget(["mara_kiln"], workspace=root).notes)
    assert holding(tagged, SECRET, "Zorblat\t") == []
    assert edited.read_text() == "my notes"
    assert "you have changed them: reports/export/users.csv" in said


def test_outputs_do_not_outlive_keep_sensitive(tagged, tmp_path):
    tag_users(keep_sensitive=True, workspace=tagged.root)
    for line in ("report", "export csv --tables user_tags", f"export csv --out {tmp_path}/out"):
        command(tagged, *line.split())
    made = [tagged.reports / "report.html", tagged.reports / "export/user_tags.csv"]
    assert all(b"diabetes" in readable(path) for path in made)
    tag_users(workspace=tagged.root)
    assert not any(path.exists() for path in made)
    command(tagged, "export", "csv", "--tables", "users", "--out", tmp_path / "out")
    command(tagged, "export", "csv", "--tables", "trends", "--out", tmp_path / "out")
    assert sorted(path.stem for path in tmp_path.glob("out/*.csv")) == ["trends", "users"]


def test_a_run_that_changes_no_setting_leaves_the_outputs(tagged):
    command(tagged, "export", "csv")
    before = sorted(tagged.reports.rglob("*"))
    with (tagged.root / "block.txt").open("a") as file:
        file.write("; only a comment\n")
    tag_users(workspace=tagged.root)
    assert sorted(tagged.reports.rglob("*")) == before


@pytest.mark.parametrize("name", ["block.txt", "sensitive.txt"])
def test_an_edited_list_applies_to_the_very_next_report(cli, tagged, published, name):
    tag_users(top=3, workspace=tagged.root)
    cli("export", "csv", "--tables", "user_tags")
    assert b"cycling" in readable(exported := tagged.reports / "export/user_tags.csv")
    write(tagged.root / name, "cycling\n")
    cli("report")
    # Blocking a word leaves the tags that are longer phrases.
    assert b"cycling" not in readable(tagged.reports / "report.html").replace(
        b"track cycling", b""
    ).replace(b"trackcycling", b"")
    assert not exported.exists()
    assert published(tagged, "SELECT max(rank) FROM user_tags") == [(3,)]
