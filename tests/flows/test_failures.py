"""Kills, a full disk and overlapping runs, through the real command."""

import errno
import os
import resource
import signal
import subprocess
import time
from contextlib import nullcontext

import psutil
import pytest
from filelock import FileLock

from fieldmarks.flows.tag_users import tag_users
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.tagging import pipeline
from fieldmarks.tasks.workspace import Workspace
from tests.corpus import EXAMPLES, snapshot, spliced_rows, tag, write_csv
from tests.serving import FIELDMARKS, still_running, wait_for

ROWS = spliced_rows(users=24, tweets=60, seed=0)


@pytest.fixture(scope="module")
def clean_results(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("clean") / "workspace")
    migrate(workspace)
    tag(workspace, ROWS)
    return snapshot(workspace)


def start(workspace, *arguments, **options):
    command = [FIELDMARKS, "tag", "--workspace", workspace.root, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return psutil.Popen(command, **pipes, **options)


def read_until(process, text):
    said = []
    for line in process.stderr:
        if text in line:
            return
        said.append(line)
    pytest.fail(f"It never said {text!r}:\n{''.join(said)}")


def test_after_a_kill_nothing_is_left_behind_and_the_next_run_resumes(
    workspace, tmp_path, clean_results, published, prefect_server
):
    """No server is running here, so the killed command has one of its own."""
    tag(workspace, ROWS[:10])
    before = snapshot(workspace)
    process = start(workspace, write_csv(tmp_path / "all.csv", ROWS), "--shards", 8)
    read_until(process, "Tagged shard 2 of")
    children = process.children(recursive=True)
    process.kill()
    assert len(children) >= 2
    assert still_running(children) == []
    with FileLock(workspace.lock, timeout=5):
        assert snapshot(workspace) == before
    said = " ".join(tag_users(workspace=workspace.root).notes)
    assert "did not finish, and nothing of it was kept" in said and snapshot(workspace) == before
    [(status, inputs)] = published(
        workspace, "SELECT status, inputs FROM runs WHERE inputs != '[]'"
    )
    assert (status, "all.csv" in inputs) == ("crashed", True)
    assert tag(workspace, ROWS) < len(ROWS) - 100
    assert snapshot(workspace) == clean_results


def test_a_run_outlives_a_dead_shard_process(cli, workspace, tmp_path, clean_results):
    process = start(workspace, write_csv(tmp_path / "all.csv", ROWS), "--shards", 8)
    read_until(process, "Tagged shard 1 of")
    next(child for child in process.children() if "spawn_main" in str(child.cmdline())).kill()
    _, said = process.communicate(timeout=200)
    assert (process.returncode, "A shard process died" in said) == (0, True), said
    assert snapshot(workspace) == clean_results


def test_a_write_that_finds_no_room_leaves_the_last_results(
    cli, workspace, tmp_path, clean_results
):
    tag(workspace, ROWS[:10])
    before, path = snapshot(workspace), write_csv(tmp_path / "all.csv", ROWS)
    limit = workspace.database.stat().st_size // 2
    process = start(
        workspace, path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2)
    )
    _, said = process.communicate(timeout=200)
    assert (process.returncode, "Traceback" in said) == (1, False), said
    assert "The disk is full" in said
    assert snapshot(workspace) == before
    tag(workspace, ROWS)
    assert snapshot(workspace) == clean_results


def test_overlapping_runs_queue(cli, workspace, published):
    with FileLock(workspace.lock):
        processes = [start(workspace, EXAMPLES) for _ in range(2)]
        for process in processes:
            read_until(process, "Waiting for another run")
    wait_for(lambda: all(process.poll() == 0 for process in processes))
    first, second = published(
        workspace, "SELECT epoch(started_at), epoch(finished_at) FROM runs ORDER BY 1"
    )
    assert first[1] <= second[0]


@pytest.mark.parametrize("moment", ["Tagging 24", "Tagged shard 1 of"])
def test_ctrl_c_stops_a_run_and_its_processes(cli, workspace, tmp_path, published, moment):
    tag(workspace, ROWS[:10])
    path = write_csv(tmp_path / "all.csv", ROWS)
    process = start(workspace, path, "--shards", 24, start_new_session=True)
    read_until(process, moment)
    wait_for(lambda: len(process.children()) >= 2)
    time.sleep(0.3)  # At the first moment, they are now importing.
    children = process.children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    assert still_running([process, *children], 30) == []
    said = [line for line in process.stderr if not line.startswith("Tagged shard")]
    assert (process.wait(), said) == (130, ["Stopped. The last results are intact.\n"])
    kept = "SELECT status, (SELECT count(*) FROM tweets) FROM runs"
    assert published(workspace, kept) == [("cancelled", 10)]


def test_an_error_in_a_shard_process_ends_the_run_with_its_message(cli, workspace):
    process = start(workspace, EXAMPLES, "--shards", 4, "--tagger", "no_such_package")
    _, said = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in said) == (1, False), said
    assert "could not load the tagger" in said


@pytest.mark.parametrize(("number", "attempts"), [(errno.ESTALE, 2), (errno.ENOSPC, 1)])
def test_prefect_retries_a_shard_only_when_a_shared_disk_falters(
    prefect_server, workspace, monkeypatch, number, attempts
):
    real, calls = pipeline.tag_shard, []

    def faltering(*given):
        calls.append(given)
        if len(calls) == 1:
            raise OSError(number, os.strerror(number))
        return real(*given)

    monkeypatch.setattr(pipeline, "tag_shard", faltering)
    with nullcontext() if attempts > 1 else pytest.raises(UserError, match="disk is full"):
        tag_users([EXAMPLES], workspace=workspace.root)
    assert len(calls) == attempts
