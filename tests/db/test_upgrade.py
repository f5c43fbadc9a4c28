"""A workspace that release 0.1.0 made from the examples, with a model and an annotation store.

Two invented accounts were added, and then one of them and a tweet of the other were forgotten.
"""

import tarfile
from pathlib import Path

import duckdb
import pytest

from fieldmarks.flows.continue_labelling import continue_labelling
from fieldmarks.flows.forget import forget
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.refresh import refresh
from fieldmarks.flows.unimport import unimport
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.ner.extraction import extract
from fieldmarks.tasks.ner.store import load_model
from fieldmarks.tasks.workspace import Workspace
from tests.db.helpers import ID, holding, tweets

pytestmark = pytest.mark.usefixtures("prefect_server")
MADE_IN = Path("/tmp/fieldmarks-release")
WHOLE = ["tweets", "users", "user_tags", "imports", "crowd_items", "crowd_answers", "crowd_gold"]
WHOLE += ["consensus", "workers", "entities", "similar_users"]


@pytest.fixture
def workspace(tmp_path):
    with tarfile.open(Path(__file__).with_name("release-0.1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Workspace(tmp_path / "workspace")


def test_it_opens_whole(workspace, tmp_path, published):
    with duckdb.connect(workspace.results, read_only=True) as db:
        columns = {table: '"::VARCHAR, "'.join(db.table(table).columns) for table in WHOLE}
    queries = [f'SELECT "{columns[table]}"::VARCHAR FROM {table} ORDER BY ALL' for table in WHOLE]
    before = [published(workspace, query) for query in queries]
    forget(["nobody"], workspace=workspace.root)
    assert all(before) and [published(workspace, query) for query in queries] == before
    assert (workspace.reports / "report.html").exists()
    found = (
        "SELECT tweets.text, start_char, end_char, label FROM entities JOIN tweets USING (tweet_id)"
    )
    model = load_model(workspace.models / "1")
    for text, *span in published(workspace, found):
        assert tuple(span) in [entity.span for entity in extract(model, [text])[0]]
    assert continue_labelling(workspace.root).counts["answers added"] == 20


def test_what_it_had_forgotten_and_how_it_was_tagged_still_hold(workspace, tmp_path, published):
    text = "Zorblat met Owen at the velodrome"
    copies = [f"{ID},quill_invented,,Any text", f",quill_invented,2024-03-01 10:31,{text}"]
    again = tweets(tmp_path / "again.csv", *copies, ",gone_invented,,Hello")
    assert import_tweets([again], workspace=workspace.root).counts["tweets added"] == 0
    assert "top = 7" in " ".join(refresh(workspace.root).notes)
    assert published(workspace, "SELECT max(rank) FROM user_tags") == [(7,)]
    assert workspace.reports / "export/users.csv" in holding(workspace, "quill_invented")
    forget(["quill_invented"], workspace=workspace.root)
    assert holding(workspace, "quill_invented", "lino printing") == []


def test_its_imports_of_tweets_can_be_taken_back_only_together(workspace, published):
    with pytest.raises(UserError, match=r"together with .*tweets\.csv"):
        unimport([MADE_IN / "more.csv"], workspace.root)
    unimport([MADE_IN / x for x in ("more.csv", "tweets.csv", "crowd_labels.csv")], workspace.root)
    counts = "SELECT (SELECT count(*) FROM tweets), (SELECT count(*) FROM crowd_answers)"
    assert published(workspace, counts) == [(0, 0)]
