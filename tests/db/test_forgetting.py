"""What is forgotten goes and stays out, whatever the order and whichever file holds it."""

from itertools import permutations

import pytest

from fieldmarks.flows.aggregate_crowd import aggregate_crowd
from fieldmarks.flows.forget import forget as forget_flow
from fieldmarks.flows.import_crowd import import_crowd
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.refresh import refresh
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.flows.train_recogniser import train_recogniser
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.crowd.reading import Options
from fieldmarks.tasks.crowd.tasks import import_label_files
from fieldmarks.tasks.forgetting.request import forget
from tests.db.helpers import HERS, ID, OTHERS, SECRET, command, conll, holding, labels, tweets
from tests.ingest.helpers import column, load, texts, write

pytestmark = pytest.mark.usefixtures("prefect_server")


@pytest.mark.parametrize("order", [*permutations("tlf")], ids="".join)
def test_labels_on_her_tweet_go_in_any_order(workspace, tmp_path, order):
    rows = [("7", "ann", SECRET), ("8", "ann", "Ada rode home")]
    labelled = [labels(tmp_path / "labels.csv", *rows)]
    steps = {
        "t": lambda: load(workspace, tweets(tmp_path / "t.csv", HERS, *OTHERS)),
        "l": lambda: import_label_files.fn(workspace, labelled, Options()),
        "f": lambda: forget(workspace, ["mara_kiln"], []),
    }
    for step in order:
        steps[step]()
    assert column(workspace, "SELECT text FROM crowd_items") == ["Ada rode home"]
    steps["l"]()
    assert column(workspace, "SELECT text FROM internal.given_items") == ["Ada rode home"] * 2


def test_a_tweet_known_only_to_the_crowd_goes_by_its_id(workspace, tmp_path, published):
    rows = [(ID, "ann", SECRET), ("8", "ann", "Ada rode home"), (ID, "bo", SECRET)]
    import_crowd([labels(tmp_path / "labels.csv", *rows)], workspace=workspace.root)
    aggregate_crowd("majority", workspace=workspace.root)
    run = forget_flow(tweets=[ID], workspace=workspace.root)
    assert (run.counts["labelled texts removed"], run.warnings) == (1, ())
    assert published(workspace, "SELECT worker FROM workers") == [("ann",)]
    import_crowd([conll(tmp_path / "a.conll", SECRET)], worker="cy", workspace=workspace.root)
    assert holding(workspace, "zorblat") == []


def test_models_keep_none_of_her_sentences(workspace, tmp_path):
    hers = f"{ID},mara_kiln,,Zorblat's here! @owen https://example.org/a"
    file = conll(tmp_path / "mara_kiln.conll", "Zorblat 's here ! @USER URL", "Ada rode home")
    import_tweets([tweets(tmp_path / "t.csv", hers)], workspace=workspace.root)
    for _ in range(2):
        train_recogniser([file], held_out=file, epochs=1, force=True, workspace=workspace.root)
        forget_flow(["mara_kiln"], workspace=workspace.root)
        assert holding(workspace, "zorblat", "mara_kiln") == []
    kept = [path.read_text() for path in workspace.models.glob("*/held-out.conll")]
    assert kept == ["Ada\tB-PER\nrode\tO\nhome\tO\n\n"] * 2


COPIES = [
    HERS,
    f"1.76349E+18,mara_kiln,2024-03-01 10:31,{SECRET}",
    f",Mara_Kiln,,{SECRET}",
    f"5,mara_kiln,2024-03-01T10:31:20Z,{SECRET}",
]


@pytest.mark.parametrize("first", COPIES)
def test_a_tweet_stays_out_as_any_copy_that_would_be_its_duplicate(workspace, tmp_path, first):
    load(workspace, tweets(tmp_path / "first.csv", first))
    forget(workspace, [], column(workspace, "SELECT tweet_id FROM tweets"))
    others = [f",wren_velo,2024-03-01T10:31:20Z,{SECRET}", "5,mara_kiln,,Another tweet"]
    load(workspace, *(tweets(tmp_path / f"{n}.csv", row) for n, row in enumerate(COPIES + others)))
    assert column(workspace, "SELECT lower(handle) || ': ' || text FROM tweets") == [
        "mara_kiln: Another tweet",
        f"wren_velo: {SECRET}",
    ]


def test_the_same_words_on_another_day_are_another_tweet(workspace, tmp_path):
    later = f"1763493126518870099,mara_kiln,2024-05-01T10:31:20Z,{SECRET}"
    load(workspace, tweets(tmp_path / "a.csv", HERS, later))
    forget(workspace, [], [ID])
    load(workspace, tweets(tmp_path / "b.csv", f",mara_kiln,2024-06-01,{SECRET}"))
    assert len(texts(workspace)) == 2


@pytest.mark.parametrize("forget_first", [False, True])
def test_a_row_number_is_forgotten_in_one_file_only(workspace, tmp_path, forget_first):
    wrens = ["1,wren,,Track cycling tonight", "2,wren,,Gravel ride"]
    steps = [
        lambda: load(workspace, tweets(tmp_path / "a.csv", *wrens)),
        lambda: forget(workspace, [], ["1"]),
    ]
    for step in steps[:: -1 if forget_first else 1]:
        step()
    load(workspace, tweets(tmp_path / "b.csv", "1,mara,,Saggar firing", "2,mara,,Stoneware glaze"))
    load(workspace, tweets(tmp_path / "again.csv", *wrens))
    assert texts(workspace) == ["Gravel ride", "Saggar firing", "Stoneware glaze"]


@pytest.mark.parametrize("between", [", ", " ", ";", "\n"])
def test_one_field_may_hold_several_names(workspace, tmp_path, between):
    load(workspace, tweets(tmp_path / "t.csv", HERS, *OTHERS))
    names = between.join(["mara_kiln", "@wren_velo", "https://x.com/tobi_tides"])
    assert forget(workspace, [names], []).users == 3
    assert texts(workspace) == []


def test_a_name_with_spaces_is_not_taken_for_its_parts(workspace, tmp_path):
    load(workspace, tweets(tmp_path / "t.csv", ",Mara Kiln,,clay", ",mara,,glaze"))
    with pytest.raises(UserError, match="commas"):
        forget(workspace, ["Mara Kilm"], [])
    forget(workspace, ["Mara Kiln"], [])
    assert texts(workspace) == ["glaze"]


def test_a_mistyped_name_is_said_first_and_deletes_nothing(cli, workspace, tmp_path):
    tag_users([tweets(tmp_path / "t.csv", HERS, *OTHERS)], workspace=workspace.root)
    command(workspace, "report")
    first = cli("forget", "mara_klin").stdout.splitlines()[0]
    assert "Nothing here goes by mara_klin" in first and "Did you mean mara_kiln?" in first
    assert (workspace.reports / "report.html").exists()
    state = forget_flow(["mara_klin"], workspace=workspace.root, return_state=True)
    assert (state.name, "klin" in state.message) == ("NameNotFound", False)
    assert state.result().markdown().startswith("**Nothing here goes by m")


def test_no_summary_names_a_forgotten_author_of_an_inbox_file(workspace):
    write(workspace.inbox / "mara_kiln.csv", "text\nSaggar firing\n")
    refresh(workspace.root)
    forget_flow(["mara_kiln"], workspace=workspace.root)
    write(workspace.inbox / "mara_kiln.csv", "text\nSaggar firing\nStoneware glaze\n")
    write(workspace.inbox / "mara_kiln.json", "{broken")
    summary = " ".join(refresh(workspace.root).notes)
    assert "[forgotten]'s" in summary and "Not imported" in summary
    assert "mara_kiln" not in summary and holding(workspace, "mara_kiln", "saggar") == []
