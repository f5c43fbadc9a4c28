import pytest

from fieldmarks.tasks.annotation.rules import load_rules
from fieldmarks.tasks.annotation.store import open_store
from fieldmarks.tasks.workspace import Workspace


@pytest.fixture
def bare(tmp_path):
    """A workspace without a warehouse, which the store alone does not need."""
    return Workspace(tmp_path)


@pytest.fixture
def rules(bare):
    return load_rules(bare)


@pytest.fixture
def store(bare):
    with open_store(bare) as opened:
        opened.run("PRAGMA synchronous = OFF")
        yield opened
