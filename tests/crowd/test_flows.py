"""The flows and commands, on real DuckDB and Prefect."""

import csv
from pathlib import Path

import pytest

from fieldmarks.flows.aggregate_crowd import aggregate_crowd
from fieldmarks.flows.import_crowd import import_crowd
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.retrain_recogniser import retrain_recogniser
from fieldmarks.flows.study_learning_curve import study_learning_curve
from fieldmarks.flows.study_workers import study_workers
from fieldmarks.flows.train_recogniser import train_recogniser
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.crowd.queries import load_crowd
from fieldmarks.tasks.crowd.reading import Options
from fieldmarks.tasks.crowd.tasks import import_label_files
from fieldmarks.tasks.spans.conll import read_labelled

EXAMPLES = Path(__file__).parents[2] / "examples"
LABELS, GOLD = EXAMPLES / "crowd_labels.csv", EXAMPLES / "crowd_gold.csv"
HEADER = "item,worker,status,text,spans\n"

pytestmark = pytest.mark.usefixtures("prefect_server")


def add(workspace, tmp_path, *texts):
    paths = [tmp_path / f"labels{number}" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return import_label_files.fn(workspace, paths, Options())[1]


def test_the_example_from_labels_to_entities(cli, workspace, published):
    root = workspace.root
    assert "spans repaired" in cli("crowd", "import", LABELS).stdout
    import_crowd([GOLD], gold=True, workspace=root)
    aggregate_crowd(workspace=root)
    assert published(workspace, "SELECT worker FROM workers WHERE is_spam") == [("invented-idle",)]
    assert cli("crowd", "workers").stdout.splitlines()[2].startswith("invented-careful")
    assert ("person",) in published(
        workspace, "SELECT label FROM consensus WHERE text = 'Ada Finch'"
    )
    run = train_recogniser(workspace=root)
    assert run.counts["held-out F1"] > 80
    assert "consensus entities" not in run.counts, "the stored consensus is still current"
    import_tweets([EXAMPLES / "tweets.csv"], workspace=root)
    cli("ner", "extract")
    assert ("Tour de France", "event", "1") in published(
        workspace, "SELECT text, label, model FROM entities"
    )


def test_importing_twice_adds_nothing(workspace):
    first = import_label_files.fn(workspace, [LABELS], Options())[1]
    before = load_crowd(workspace)
    second = import_label_files.fn(workspace, [LABELS], Options())[1]
    statuses = [row["status"] for row in csv.DictReader(LABELS.read_text().splitlines())]
    assert first["answers added"] == len(before.answers) == statuses.count("answered")
    assert second["answers added"] == second["items added"] == second["answers replaced"] == 0
    assert load_crowd(workspace) == before


def test_a_later_rejection_withdraws_an_answer_but_a_skip_does_not(workspace, tmp_path):
    add(workspace, tmp_path, HEADER + "1,a,,Hi,[]\n1,b,,Hi,[]\n")
    add(workspace, tmp_path, HEADER + "9,a,rejected,Hi,[]\n9,b,skipped,Hi,\n")
    assert [answer.worker for answer in load_crowd(workspace).answers] == ["b"]


def test_one_bad_file_stores_none(workspace, tmp_path):
    with pytest.raises(UserError, match="labels1"):
        add(workspace, tmp_path, "Hi O O\n", "[{")
    assert not load_crowd(workspace).tokens


def test_items_may_be_the_ids_of_stored_tweets(workspace, tmp_path, published):
    import_tweets([EXAMPLES / "tweets.csv"], workspace=workspace.root)
    add(workspace, tmp_path, 'item,worker,spans\n1088,a,"[[0, 7, ""team""]]"\n')
    aggregate_crowd("weighted", workspace=workspace.root)
    assert published(workspace, "SELECT tweet_id, text, label FROM consensus") == [
        ("1088", "Ferrari", "team")
    ]


def test_the_consensus_file_lines_up_with_the_input(cli, workspace, tmp_path):
    add(workspace, tmp_path, "Zed B-X B-X\n# O O\n\nlost ? ?\n\nAbe O O\n\nZed B-X ?\n# O ?\n")
    cli("crowd", "aggregate", "--method", "majority", "--out", out := tmp_path / "new/out.conll")
    named = (["Zed", "#"], [(0, 1, "X")])
    assert read_labelled(out) == [named, (["lost"], []), (["Abe"], []), named]


def test_retraining_skips_until_there_are_new_labels(workspace, tmp_path):
    root = workspace.root
    assert "no crowd labels" in retrain_recogniser(root).notes[0]
    add(workspace, tmp_path, "Ada B-X B-X\nrode O O\n")
    aggregate_crowd("sequence", workspace=root)
    train_recogniser(epochs=1, workspace=root)
    assert "no new labels since model 1" in retrain_recogniser(root).notes[0]
    add(workspace, tmp_path, "Bo B-X B-X\nran O O\n")
    run = retrain_recogniser(root)
    assert (run.versions["recogniser"], run.counts["items"], run.settings["epochs"]) == ("2", 2, 1)
    assert run.settings["consensus"]["method"] == "sequence"


def test_the_studies_give_a_table_and_a_plot(workspace, published):
    root = workspace.root
    import_label_files.fn(workspace, [LABELS], Options())
    aggregate_crowd("sequence", workspace=root)
    assert "would still help" in study_learning_curve(repeats=2, epochs=15, workspace=root).notes[0]
    curve = published(workspace, "SELECT f1 FROM learning_curve ORDER BY sentences")
    assert len(curve) == 4
    assert curve[-1] > curve[0]
    assert "at most 4" in study_workers([4, 10], epochs=15, workspace=root).notes[0]
    rows = published(workspace, "SELECT removed FROM worker_removals ORDER BY f1")
    assert rows[0] == ("best",)
    assert [path.read_bytes()[1:4] for path in workspace.reports.iterdir()] == [b"PNG"] * 2


def test_gold_that_matches_no_answer_is_pointed_out(workspace, tmp_path):
    add(workspace, tmp_path, HEADER + "1,a,,Hi Ada!,[]\n")
    (gold := tmp_path / "gold.conll").write_text("Hi O\nAda B-PER\n! O\n")
    run = import_crowd([gold], gold=True, workspace=workspace.root)
    assert run.counts == {"items added": 1, "gold answers added": 1}
    assert "No worker has answered 1 of these" in run.notes[0]


def test_aggregating_lists_the_labels_so_that_two_spellings_show(workspace, tmp_path):
    add(workspace, tmp_path, "Ada B-PER B-person\n")
    assert "Labels: PER, person" in aggregate_crowd("majority", workspace=workspace.root).notes


def test_listing_workers_before_any_import_says_what_to_do(cli):
    assert "crowd import" in cli("crowd", "workers", check=False).stderr


def test_aggregating_nothing_says_what_to_do(workspace):
    with pytest.raises(UserError, match="crowd import"):
        aggregate_crowd(workspace=workspace.root)
