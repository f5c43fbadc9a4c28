"""Taking an import back leaves what the other imports would have given."""

import random

import pytest

from fieldmarks.flows.aggregate_crowd import aggregate_crowd
from fieldmarks.flows.import_crowd import import_crowd
from fieldmarks.flows.refresh import refresh
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.flows.unimport import unimport as unimport_flow
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.forgetting.unimport import unimport
from fieldmarks.tasks.ingest.options import ImportOptions
from fieldmarks.tasks.workspace import Workspace
from tests.corpus import snapshot
from tests.db.helpers import HERS, OTHERS, holding, labels, tweets
from tests.ingest.helpers import fetch, json_lines, load, rows, texts, v1, write
from tests.ingest.test_merging import USERS, random_record

pytestmark = pytest.mark.usefixtures("prefect_server")


def test_an_import_with_the_wrong_author_column(cli, workspace, tmp_path, published):
    tag_users([tweets(tmp_path / "a.csv", *OTHERS)], top=2, workspace=workspace.root)
    before = snapshot(workspace)
    file = write(tmp_path / "b.csv", "author,app,text\nmara_kiln,tootpad,Saggar firing\n")
    tag_users([file], 2, options=ImportOptions(author_column="app"), workspace=workspace.root)
    said = cli("unimport", file).stdout.split()
    assert " ".join(said[:10]) == "imports taken back 1 tweets removed 1 users removed 1"
    assert snapshot(workspace) == before and holding(workspace, "tootpad", "saggar") == []
    assert "has not been imported" in cli("unimport", file, check=False).stderr
    tag_users([file], workspace=workspace.root)
    assert ("mara_kiln",) in published(workspace, "SELECT handle FROM user_tags")


def test_labels_that_replaced_answers_and_cannot_be_aggregated(workspace, tmp_path, published):
    root, state = workspace.root, ["crowd_items", "crowd_answers", "consensus", "workers"]
    import_crowd([labels(tmp_path / "a.csv", ("1", "ann", "Ada rode"))], workspace=root)
    aggregate_crowd(workspace=root)
    before = [published(workspace, f"FROM {table} ORDER BY ALL") for table in state]
    lines = [f'{n},ann,Tobi {n},"[[0, 4, ""L{n}""]]"' for n in range(500)] + ["x,ann,Ada rode,[]"]
    bad = write(tmp_path / "bad.csv", "\n".join(["item,worker,text,spans", *lines]))
    assert "now empty" in import_crowd([bad], workspace=root).notes[-1]
    bad.unlink()
    assert unimport_flow([bad], root).counts["items removed"] == 500
    assert [published(workspace, f"FROM {table} ORDER BY ALL") for table in state] == before


def test_a_file_is_found_by_its_folder_or_by_its_content(workspace, tmp_path):
    load(workspace, tweets(tmp_path / "in/a.csv", HERS), tweets(tmp_path / "inner.csv", *OTHERS))
    unimport(workspace, [tmp_path / "in"])
    assert len(texts(workspace)) == 2
    with pytest.raises(UserError, match="Nothing was changed"):
        unimport(workspace, [tmp_path / "inner.csv", tmp_path / "never.csv"])
    unimport(workspace, [(tmp_path / "inner.csv").rename(tmp_path / "moved.csv")])
    assert texts(workspace) == []


def test_fetched_tweets_stay(workspace, tmp_path, services):
    services.x.join("77001", "quillon_q", 2)
    fetch(workspace, "x", "quillon_q", budget=5)
    before = rows(workspace)
    longer = [v1(before[0][0], 77001, "quillon_q", "a longer text")]
    load(workspace, file := write(tmp_path / "a.jsonl", json_lines(longer)))
    assert rows(workspace) != before
    unimport(workspace, [file])
    assert rows(workspace) == before


def test_the_refresh_does_not_bring_back_an_inbox_file(workspace):
    file = tweets(workspace.inbox / "a.csv", HERS)
    refresh(workspace.root)
    unimport_flow([file], workspace.root)
    counts = refresh(workspace.root).counts
    assert (counts["inbox files left out, as taken back"], texts(workspace)) == (1, [])


@pytest.mark.parametrize("seed", range(2))
def test_copies_that_disagree_in_every_way(workspace, tmp_path, seed):
    rng = random.Random(seed)
    parts = [[random_record(rng) for _ in range(15)] for _ in range(4)]
    files = [write(tmp_path / f"{n}.jsonl", json_lines(x)) for n, x in enumerate(parts)]
    for file in files:
        load(workspace, file)
    rng.shuffle(files)
    for file in files[:2]:
        unimport(workspace, [file])
    migrate(fresh := Workspace(tmp_path / "fresh"))
    load(fresh, *files[2:])
    assert (rows(workspace), rows(workspace, USERS)) == (rows(fresh), rows(fresh, USERS))
