"""The login and the stopping of processes, where they need no `serve`."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest
from filelock import FileLock

from fieldmarks.app.prefect_host.login import AUTH, how_to_log_in, kept_login, login_file
from fieldmarks.app.prefect_host.worker import signal_group
from tests.flows.test_failures import read_until, start
from tests.serving import FIELDMARKS

# DuckDB swaps the handler's exception for its own, and then the program takes no notice of either.
DEAF = """
import os, signal, threading, time, duckdb
from fieldmarks.flows.runtime.stopping import stoppable
from fieldmarks.tasks.core import lifetime

lifetime.GRACE = 1.5
lifetime.exit_soon_after_sigterm()
signal.signal(signal.SIGTERM, signal.default_int_handler)
db = duckdb.connect(config={"threads": 1})  # With more, it may not hear the signal at all.
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGTERM]).start()
try:
    with stoppable():
        db.execute("SELECT count(*) FROM range(1e12::BIGINT) WHERE range % 7 = 3").fetchall()
except BaseException as error:
    print(type(error).__name__, flush=True)
time.sleep(60)
"""


@pytest.mark.parametrize("value", ["hunter2", ":hunter2", "hunter2:", "a:hunter2\n", "a:hunter2é"])
@pytest.mark.parametrize("command", ["serve", "tag"])
def test_a_malformed_login_is_refused_and_not_repeated(tmp_path, command, value):
    env = os.environ | {AUTH: value}
    options = {"cwd": tmp_path, "capture_output": True, "text": True, "timeout": 60}
    done = subprocess.run([FIELDMARKS, command], env=env, **options)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert done.stderr.startswith(f"fieldmarks: {AUTH} must be user:password")
    assert "hunter2" not in done.stderr


def test_a_damaged_or_exposed_login_file_is_put_right(workspace):
    workspace.prefect_home.mkdir()
    login_file(workspace).write_bytes(b"\xff")
    login = kept_login(workspace)
    login_file(workspace).chmod(0o644)
    assert (kept_login(workspace), login_file(workspace).stat().st_mode & 0o777) == (login, 0o600)
    assert len(login) > 32


@pytest.mark.parametrize(("mode", "is_shown"), [(0o600, True), (0o644, False), (0o640, False)])
def test_the_login_stays_out_of_a_log_that_others_can_read(workspace, monkeypatch, mode, is_shown):
    with (workspace.root / "serve.log").open("w") as log:
        Path(log.name).chmod(mode)
        monkeypatch.setattr(sys, "stdout", log)
        said = how_to_log_in(workspace, "ada:hunter2")
    assert ("hunter2" in said, str(login_file(workspace)) in said) == (is_shown, not is_shown)


def test_a_temporary_server_asks_for_the_chosen_login(workspace):
    with FileLock(workspace.lock):
        process = start(workspace, env=os.environ | {AUTH: "ada:hunter2"})
        try:
            read_until(process, "Waiting for another run")
            sockets = [s for child in process.children() for s in child.net_connections()]
            [port] = {s.laddr.port for s in sockets if s.status == psutil.CONN_LISTEN}
            url = f"http://127.0.0.1:{port}/api/hello"
            answers = [httpx.get(url, auth=auth).status_code for auth in (None, ("ada", "hunter2"))]
        finally:
            process.terminate()
            process.communicate(timeout=30)
    assert answers == [401, 200]


def test_sigterm_in_a_query_is_still_a_stop_and_has_a_deadline():
    done = subprocess.run([sys.executable, "-c", DEAF], capture_output=True, text=True, timeout=30)
    assert (done.stdout, done.returncode) == ("TerminationSignal\n", 128 + signal.SIGTERM)


def test_a_group_of_zombies_on_macos_counts_as_gone(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "killpg", refuse)
    assert not signal_group(os.getpid(), 0)
