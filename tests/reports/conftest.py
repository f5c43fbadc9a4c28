import shutil

import pytest

from fieldmarks.app.cli import main
from fieldmarks.tasks.db.connection import connect
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.workspace import Workspace

ENTITIES = """INSERT INTO entities
    SELECT tweet_id, strpos(text, name) - 1 AS start, start + length(name), label, name, 1, ''
    FROM tweets, (VALUES ('France', 'LOC'), ('diabetes', 'ORG'), ('poker', 'ORG')) AS t(name, label)
    WHERE contains(text, name)"""


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """The town's workspace, where `poker` is blocked. Tests that change it use `own_town`."""
    # These import Prefect, which must wait until tests/conftest.py has configured it.
    from tests.corpus import tag
    from tests.reports.town import analyse, town_rows

    workspace = Workspace(tmp_path_factory.mktemp("town") / "workspace")
    migrate(workspace)
    (workspace.root / "block.txt").write_text("poker\n")
    tag(workspace, town_rows())
    with connect(workspace) as db:
        db.execute(ENTITIES)
    analyse(workspace)
    return workspace


@pytest.fixture
def own_town(town, tmp_path):
    ignored = shutil.ignore_patterns("reports", "*.key")
    return Workspace(shutil.copytree(town.root, tmp_path / "copy", symlinks=True, ignore=ignored))


@pytest.fixture
def ask(town, capsys):
    """ask("similar", "rider0"): a reading command's output, or with fails=True its error."""

    def run(*args, workspace=town, fails=False):
        status = main(["--workspace", str(workspace.root), *map(str, args)])
        printed = capsys.readouterr()
        assert status == fails, printed.err
        return printed.err if fails else printed.out

    return run
