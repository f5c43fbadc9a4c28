import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.corpus import snapshot, write_csv
from tests.flows.test_failures import ROWS, clean_results, read_until, start  # noqa: F401
from tests.serving import wait_for

distributed = pytest.importorskip("distributed")
DASK = Path(sys.executable).with_name("dask")


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two single-threaded workers."""
    address = free_address()
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *quiet]
    # As on another machine: the server's address and password must come with each task.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    env |= {"PREFECT_HOME": str(tmp_path / "prefect")}
    with ExitStack() as stack:
        processes = []
        for arguments in (["scheduler", "--host", address, *quiet], worker, worker):
            process = psutil.Popen(
                [DASK, *arguments], cwd=tmp_path, env=env, stderr=subprocess.DEVNULL
            )
            stack.callback(lambda p=process: p.poll() is None and p.kill())
            processes.append(process)
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(
    cli,
    workspace,
    tmp_path,
    cluster,
    clean_results,  # noqa: F811
):
    client, workers = cluster
    (workspace.root / "settings.toml").write_text(f'dask_scheduler = "{client.scheduler.address}"')
    process = start(workspace, write_csv(tmp_path / "all.csv", ROWS), "--shards", 12)
    read_until(process, "Tagged shard 2 of")
    assert not [child for child in process.children() if "spawn_main" in str(child.cmdline())]
    workers[0].kill()
    _, said = process.communicate(timeout=240)
    assert process.returncode == 0, said
    assert wait_for(lambda: len(client.nthreads()) == 1)
    assert snapshot(workspace) == clean_results


@pytest.mark.parametrize("moment", ["Waiting for a worker", "Tagged shard 1 of"])
def test_ctrl_c_stops_a_run_whose_cluster_has_no_workers(cli, workspace, tmp_path, cluster, moment):
    client, workers = cluster

    def lose_workers():
        for worker in workers:
            if worker.poll() is None:
                worker.kill()
        wait_for(lambda: not client.nthreads())

    (workspace.root / "settings.toml").write_text(f'dask_scheduler = "{client.scheduler.address}"')
    if moment.startswith("Waiting"):
        lose_workers()
    process = start(workspace, write_csv(tmp_path / "all.csv", ROWS), "--shards", 24)
    try:
        read_until(process, moment)
        lose_workers()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    finally:
        if process.poll() is None:
            process.kill()
