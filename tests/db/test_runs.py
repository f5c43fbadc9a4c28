"""A run is all or nothing, and those that retag by themselves do as the last `tag` did."""

from datetime import date

import pytest

from fieldmarks.flows.aggregate_crowd import aggregate_crowd
from fieldmarks.flows.fetch_tweets import fetch_tweets
from fieldmarks.flows.forget import forget
from fieldmarks.flows.import_crowd import import_crowd
from fieldmarks.flows.refresh import refresh
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.flows.train_recogniser import train_recogniser
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.ner import versions
from tests.db.helpers import HERS, OTHERS, conll, holding, labels, tweets
from tests.ingest.helpers import write

pytestmark = pytest.mark.usefixtures("prefect_server")
RUNS = "SELECT status FROM runs ORDER BY started_at"
LAST_STEP = "fieldmarks.flows.runtime.run.is_consensus_in_doubt"


def fail(*_):
    raise UserError("Planted.")


def test_a_failed_run_leaves_a_row_and_nothing_else(workspace, tmp_path, published):
    tag_users([tweets(tmp_path / "a.csv", *OTHERS)], workspace=workspace.root)
    hers = tweets(tmp_path / "b.csv", HERS)
    with pytest.raises(UserError, match="no tweets to tag"):
        tag_users([hers], since=date(2030, 1, 1), workspace=workspace.root)
    assert published(workspace, RUNS) == [("completed",), ("failed",)]
    assert refresh(workspace.root).counts["tweets in the workspace"] == 2
    assert published(workspace, "SELECT count(*) FROM imports") == [(1,)]
    assert tag_users([hers], workspace=workspace.root).counts["tweets added"] == 1


def test_a_failed_run_leaves_no_model_and_no_report(workspace, tmp_path, monkeypatch):
    tag_users([tweets(tmp_path / "a.csv", *OTHERS)], workspace=workspace.root)
    file = conll(tmp_path / "a.conll", "Ada rode home")
    monkeypatch.setattr(LAST_STEP, fail)
    with pytest.raises(UserError, match="Planted"):
        train_recogniser([file], held_out=file, epochs=1, force=True, workspace=workspace.root)
    with pytest.raises(UserError, match="Planted"):
        refresh(workspace.root)
    assert versions.model_names(workspace) == [versions.current_name(workspace)] == ["shipped"]
    assert not (workspace.reports / "report.html").exists()


def test_forgetting_holds_though_the_retagging_fails(workspace, tmp_path):
    tag_users([tweets(tmp_path / "a.csv", HERS, *OTHERS)], workspace=workspace.root)
    write(workspace.root / "settings.toml", "top = nonsense")
    with pytest.raises(UserError, match="settings"):
        forget(["mara_kiln"], workspace=workspace.root)
    assert holding(workspace, "zorblat", "mara_kiln") == []


def test_what_a_failed_fetch_paid_for_is_neither_published_nor_bought_again(
    workspace, services, published, monkeypatch
):
    root, server, count = workspace.root, services.x, "SELECT count(*) FROM tweets"
    server.join("77001", "quillon_q", 5)
    server.join("77002", "zorblat_z", 5)
    fetch_tweets("x", ["quillon_q"], budget=5, refresh_budget=2, workspace=root)
    server.post("77001", 20)
    server.bill = 0
    with monkeypatch.context() as patch:
        patch.setattr(LAST_STEP, fail)
        with pytest.raises(UserError, match="Planted"):
            refresh(root)
        paid = server.bill
        with pytest.raises(UserError, match="Planted"):
            fetch_tweets("x", ["zorblat_z"], budget=5, workspace=root)
    assert published(workspace, count) == [(5,)]
    [(left,)] = published(workspace, "FROM internal.x_budget")
    assert 1000 * left == 2000 - paid < 1900
    server.bill = 0
    refresh(root)
    assert (published(workspace, count), server.bill) == ([(25,)], 0)
    forget(["zorblat_z"], workspace=root)
    assert list(workspace.unkept.iterdir()) == []


def test_runs_that_retag_by_themselves_keep_the_last_tags_options(workspace, tmp_path, published):
    root, deepest = workspace.root, "SELECT max(rank), count(DISTINCT handle) FROM user_tags"
    more = ",tobi_tides,2024-04-01,A crab and a starfish in the pool"
    file = tweets(tmp_path / "a.csv", HERS, *OTHERS, more)
    tag_users([file], top=2, since=date(2024, 3, 2), workspace=root)
    for run, users in ((lambda: refresh(root), 2), (lambda: forget(["wren_velo"], [], root), 1)):
        notes = " ".join(run().notes)
        assert "top = 2" in notes and "Dates used: since 2024-03-02 (tweets from" in notes
        assert published(workspace, deepest) == [(2, users)]
    write(root / "settings.toml", "top = 1")
    refresh(root)
    assert published(workspace, deepest) == [(1, 1)], "a later edit wins, for that setting"
    notes = tag_users(workspace=root).notes
    assert notes == ["Dates used: all (tweets from 2024-03-01 to 2024-04-02)."]


def test_the_consensus_is_redone_when_and_only_when_its_labels_change(
    workspace, tmp_path, published, monkeypatch
):
    root, found = workspace.root, "SELECT text FROM consensus ORDER BY 1"
    import_crowd([labels(tmp_path / "a.csv", ("1", "ann", "Ada rode"))], workspace=root)
    assert published(workspace, found) == []
    aggregate_crowd("majority", workspace=root)
    more = labels(tmp_path / "b.csv", ("2", "bo", "Tobi swam"))
    import_crowd([more], workspace=root)
    assert published(workspace, found) == [("Ada",), ("Tobi",)]
    monkeypatch.setattr("fieldmarks.flows.steps.consensus.find_consensus", fail)
    import_crowd([more], workspace=root)
    assert aggregate_crowd("majority", workspace=root).counts["consensus entities"] == 2
    with pytest.raises(UserError, match="Planted"):
        aggregate_crowd("weighted", workspace=root)
