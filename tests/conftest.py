import gc
import io
import os
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import duckdb
import pytest

from fieldmarks.app.cli import main
from fieldmarks.app.prefect_host.address import Address, announce
from fieldmarks.app.prefect_host.login import new_login
from fieldmarks.app.prefect_host.server import listen, server_process, use_prefect_home
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.workspace import Workspace
from tests.serving import FIELDMARKS


def pytest_configure(config):
    """Choose the test server's port before any test module imports Prefect."""
    from tempfile import TemporaryDirectory

    gc.set_threshold(200_000)  # As commands do.
    home = TemporaryDirectory(prefix="fieldmarks-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(home.cleanup)
    config.listener = listen(0)
    config.address = Address(config.listener.getsockname()[1], new_login())
    use_prefect_home(Path(home.name), config.address)
    os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
    os.environ.pop("FIELDMARKS_WORKSPACE", None)
    os.environ.pop("FIELDMARKS_PREFECT_AUTH", None)


@pytest.fixture(scope="session")
def prefect_server(pytestconfig):
    """One real Prefect server for every test that calls a flow. Gives its address."""
    from fieldmarks.app.runner import drain_prefect

    with server_process(pytestconfig.listener, temporary=True):
        yield pytestconfig.address
        drain_prefect()


@pytest.fixture
def workspace(tmp_path):
    """An empty, migrated workspace, for calling `task.fn` and warehouse functions."""
    workspace = Workspace(tmp_path / "workspace")
    migrate(workspace)
    return workspace


@pytest.fixture
def published():
    """published(workspace, sql, *values): rows of results.duckdb, as an analyst gets them."""

    def rows(workspace, sql, *values):
        with duckdb.connect(workspace.results, read_only=True) as db:
            return db.execute(sql, values).fetchall()

    return rows


@pytest.fixture
def launch():
    """Runs a command line in this process, which has Prefect and torch imported already."""

    def run(command):
        with (
            patch.dict(os.environ),
            redirect_stdout(io.StringIO()) as out,
            redirect_stderr(io.StringIO()) as err,
        ):
            status = main(command[1:])
        return subprocess.CompletedProcess(command, status, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def cli(prefect_server, workspace, launch):
    """cli("tag", path): the real command in `workspace`, sharing the tests' Prefect server."""

    def run(*args, check=True):
        done = launch([FIELDMARKS, "--workspace", str(workspace.root), *map(str, args)])
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == 0 or not check, done.stderr
        return done

    with announce(workspace, prefect_server):
        yield run
