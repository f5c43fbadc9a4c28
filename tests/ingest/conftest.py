import os
import shutil
import time
from types import SimpleNamespace

import pytest

from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.workspace import Workspace
from tests.ingest import servers


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    migrate(template := Workspace(tmp_path_factory.mktemp("template")))
    return template


@pytest.fixture
def workspace(migrated, tmp_path):
    """As the shared fixture, but copied: migrating would take longer than most tests here."""
    return Workspace(shutil.copytree(migrated.root, tmp_path / "workspace"))


@pytest.fixture
def pauses(monkeypatch):
    """The waits that the client would have made."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, time=time.time, monotonic=time.monotonic)
    monkeypatch.setattr("fieldmarks.tasks.ingest.fetching.http.time", clock)
    return waits


@pytest.fixture
def services(monkeypatch, pauses):
    """All three stand-ins at once, so that no test can reach a live service by mistake."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with (
        servers.serving(servers.X()) as x,
        servers.serving(servers.Bluesky()) as bluesky,
        servers.serving(servers.Mastodon()) as mastodon,
    ):
        monkeypatch.setenv("FIELDMARKS_X_API", f"http://{x.host}")
        monkeypatch.setenv("FIELDMARKS_BLUESKY_API", f"http://{bluesky.host}")
        monkeypatch.setenv("FIELDMARKS_X_TOKEN", servers.TOKEN)
        yield SimpleNamespace(x=x, bluesky=bluesky, mastodon=mastodon)
