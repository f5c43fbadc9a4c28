"""The queries page and the schema reference."""

import re

import pytest

from fieldmarks.tasks.db.connection import connect
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.reports.schema import reference
from fieldmarks.tasks.workspace import Workspace
from tests.corpus import ROOT, example_rows
from tests.reports.town import analyse

PAGE = (ROOT / "docs/queries.md").read_text(encoding="utf-8")
QUERIES = dict(re.findall(r"## (.+?)\n.*?```sql\n(.*?)```", PAGE, re.DOTALL))
A_PLACE = "INSERT INTO entities VALUES ('1010', 34, 52, 'LOC', 'Scottish Highlands', 1, 'shipped')"


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    migrate(workspace := Workspace(tmp_path_factory.mktemp("examples") / "workspace"))
    with connect(workspace) as db:
        db.execute(A_PLACE)
    analyse(workspace, example_rows())
    return workspace


def test_each_of_the_ten_queries_has_rows_for_the_examples(examples, published):
    assert len(QUERIES) == 10
    assert [title for title, query in QUERIES.items() if not published(examples, query)] == []


def test_the_schema_reference_is_current():
    page = (ROOT / "docs/schema.md").read_text(encoding="utf-8")
    assert page == reference(), "Run: python -m fieldmarks.tasks.reports.schema > docs/schema.md"
