"""`fieldmarks serve`: a real server, worker and browser."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil
import pytest
from filelock import FileLock
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from fieldmarks.app.prefect_host.deployments import declared_deployments
from fieldmarks.app.prefect_host.login import AUTH
from fieldmarks.app.runner import SERVE_STOPPED
from fieldmarks.tasks.core.lifetime import GRACE
from fieldmarks.tasks.workspace import Workspace
from tests.browser import browser
from tests.corpus import EXAMPLES, ROOT, spliced_rows, timelines, write_csv
from tests.flows.test_failures import read_until, start
from tests.serving import FIELDMARKS, serve, still_running, stop, wait_for

IMPORTS = {"name": {"any_": ["import-tweets"]}}
SOCKETS = [
    "events/in",
    "events/out",
    "logs/out",
    "task_runs/subscriptions/scheduled",
    "work_pools/fieldmarks/workers/connect",
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("served") / "workspace")


@pytest.fixture(scope="module")
def served(folder, home):
    with serve(folder.root, env=os.environ | {"HOME": str(home)}, cwd=ROOT) as served:
        yield served


def test_it_listens_on_loopback_with_every_deployment(served):
    names = {deployment["name"] for deployment in served.api("POST", "deployments/filter")}
    assert names == {deployment["name"] for deployment in declared_deployments()}
    sockets = [s for child in served.process.children() for s in child.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert {s.raddr.ip for s in sockets if s.raddr} <= {"127.0.0.1"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example"},
    ],
)
def test_other_pages_are_refused(served, headers):
    url = f"{served.url}/api/deployments/filter"
    assert served.client.post(url, json={}, headers=headers).status_code == 403
    own = served.client.post(url, json={}, headers={"Origin": served.url})
    assert (own.status_code, own.headers["x-frame-options"]) == (200, "DENY")


def test_without_the_password_only_the_health_checks_answer(served):
    routes = served.api("GET", "openapi.json")["paths"]
    asked = [(method, re.sub(r"{.*?}", "x", path)) for path in routes for method in routes[path]]
    assert len(asked) > 150
    with httpx.Client(base_url=f"{served.url}/api") as stranger:
        answered = {path for how, path in asked if stranger.request(how, path).status_code != 401}
        assert stranger.get("hello", auth=("fieldmarks", "a guess")).status_code == 401
    assert answered == {"/health", "/ready"}


@pytest.mark.parametrize("path", SOCKETS)
def test_sockets_need_the_password_too(served, path):
    url = f"{served.url.replace('http', 'ws')}/api/{path}"

    def reply(token):
        with connect(url, subprotocols=["prefect"]) as socket:
            socket.send(json.dumps({"type": "auth", "token": token}))
            return json.loads(socket.recv(30))

    assert reply(served.login) == {"type": "auth_success"}
    for token in (None, "fieldmarks:a guess"):
        with pytest.raises(ConnectionClosedError, match="1008"):
            reply(token)
    with pytest.raises(InvalidStatus):
        connect(url)


def run_from_form(page, served, name, path=None):
    """Fill in a deployment's first list with `path`, run it, and open the run's artifacts."""
    page.goto(f"{served.url}/v2/deployments/deployment/{served.deployment(name)['id']}/run")
    if path:
        page.get_by_role("button", name="Add item").first.click()
        page.get_by_role("tabpanel", name="Form").get_by_role("textbox").first.click()
        page.keyboard.type(path)
    with page.expect_response("**/create_flow_run") as created:
        page.get_by_role("button", name="Submit").click()
    assert created.value.ok, created.value.text()
    run_id = created.value.json()["id"]
    assert served.ended(run_id)["type"] == "COMPLETED"
    page.goto(f"{served.url}/v2/runs/flow-run/{run_id}?tab=Artifacts")
    page.get_by_role("tabpanel").get_by_role("link").filter(has_text="-summary").click()


def test_tagging_and_training_from_the_browser(served, folder, published):
    with browser() as chromium:
        page = chromium.new_page()
        page.set_default_timeout(60_000)
        served.log_in(page)
        run_from_form(page, served, "tag", "examples/tweets.csv")
        page.get_by_role("cell", name="tweets used for tags").wait_for()
        run_from_form(page, served, "crowd-import", "examples/crowd_labels.csv")
        run_from_form(page, served, "ner-train")
        page.get_by_role("table").wait_for()
    assert published(folder, "SELECT count(DISTINCT user_id) FROM user_tags") == [(4,)]


def test_a_schedule_fires_and_imports_the_inbox(served, folder, published):
    write_csv(folder.inbox / "new.csv", timelines(inez=["my kayak", "two kayaks"]))
    (folder.inbox / "broken.csv").write_text("nothing,here\n1,2\n")
    shutil.copy(EXAMPLES, folder.inbox / "copying.csv.part")
    deployment = served.deployment("daily-refresh")["id"]
    soon = datetime.now(UTC) + timedelta(seconds=12)
    schedule = {"interval": 86400, "anchor_date": soon.isoformat()}
    url = f"{served.url}/api/deployments/{deployment}"
    added = served.client.post(f"{url}/schedules", json=[{"schedule": schedule, "active": True}])
    added.raise_for_status()
    served.api("POST", f"deployments/{deployment}/schedule")
    fired = {"deployment_id": {"any_": [deployment]}, "start_time": {"is_null_": False}}
    run = wait_for(lambda: served.api("POST", "flow_runs/filter", flow_runs=fired))[0]
    assert (run["auto_scheduled"], served.ended(run["id"])["type"]) == (True, "COMPLETED")
    artifacts = served.artifacts(run["id"])
    assert artifacts["progress"] == 100
    assert "Not imported" in artifacts["markdown"]
    assert published(
        folder, "SELECT DISTINCT tag FROM user_tags WHERE handle = 'inez' ORDER BY 1"
    ) == [("kayak",), ("kayaking",)]


def test_a_failed_run_says_what_to_do(served):
    run_id = served.trigger("tag", files=["nowhere.csv"])
    state = served.ended(run_id)
    assert (state["type"], "nowhere.csv" in state["message"]) == ("FAILED", True)
    assert "nowhere" in served.artifacts(run_id)["markdown"]


def test_commands_use_the_server_and_leave_the_users_profile_alone(served, folder, home):
    before = served.api("POST", "flow_runs/count", flows=IMPORTS)
    command = [FIELDMARKS, "import", EXAMPLES, "--workspace", folder.root]
    env = os.environ | {"HOME": str(home), AUTH: "not:what serve has"}
    subprocess.run(command, check=True, capture_output=True, env=env)
    assert served.api("POST", "flow_runs/count", flows=IMPORTS) == before + 1
    assert not (home / ".prefect").exists()


def test_a_team_deploys_with_prefects_own_command_and_runs_commands_there(served, tmp_path):
    team = {
        "PREFECT_API_URL": f"{served.url}/api",
        "PREFECT_API_AUTH_STRING": served.login,
        "PREFECT_HOME": str(tmp_path),
        "DO_NOT_TRACK": "1",
    }
    prefect = [Path(FIELDMARKS).with_name("prefect"), "--no-prompt", "deploy", "--all"]
    subprocess.run(prefect, cwd=ROOT, env=os.environ | team, check=True, capture_output=True)
    assert len(served.api("POST", "deployments/filter")) == len(declared_deployments())
    assert served.ended(served.trigger("import", files=[str(EXAMPLES)]))["type"] == "COMPLETED"

    before = served.api("POST", "flow_runs/count", flows=IMPORTS)
    command = [FIELDMARKS, "import", EXAMPLES, "--workspace", tmp_path / "other"]
    env = os.environ | {"FIELDMARKS_PREFECT_URL": f"{served.url}/api"}
    refused = subprocess.run(command, env=env, capture_output=True, text=True).stderr
    assert (f"Set {AUTH}" in refused, "Traceback" in refused) == (True, False), refused
    subprocess.run(command, env=env | {AUTH: served.login}, check=True)
    assert served.api("POST", "flow_runs/count", flows=IMPORTS) == before + 1


def start_tagging(served, tmp_path):
    """A run of `tag`, and all of serve's processes, once the shards' have started."""
    rows = spliced_rows(users=8, tweets=5, seed=0)
    run_id = served.trigger("tag", files=[str(write_csv(tmp_path / "more.csv", rows))], shards=8)
    wait_for(lambda: shard_processes(served))
    return run_id, served.process.children(recursive=True)


def run_processes(served):
    return [p for worker in served.process.children() for p in worker.children(recursive=True)]


def shard_processes(served):
    with suppress(psutil.NoSuchProcess):
        return [p for p in run_processes(served) if "spawn_main" in str(p.cmdline())]


def wait_in_line(served):
    """A run that has got as far as the workspace's lock, which the caller holds."""
    run_id = served.trigger("tag")
    own = {"flow_run_id": {"any_": [run_id]}}
    wait_for(lambda: "Waiting for another" in str(served.api("POST", "logs/filter", logs=own)))
    return run_id


def cancel(served, run_id):
    processes = run_processes(served)
    served.api("POST", f"flow_runs/{run_id}/set_state", state={"type": "CANCELLING"}, force=True)
    assert processes and still_running(processes) == []
    assert served.ended(run_id)["type"] == "CANCELLED"


@pytest.fixture
def unwound(served, folder, published):
    """A context whose run sees an exception: it enters itself, keeps nothing and lets go."""

    def counts():
        cancelled = "SELECT count(*) FROM runs WHERE status = 'cancelled'"
        return published(folder, f"SELECT ({cancelled}), count(*) FROM tweets")[0]

    @contextmanager
    def checked():
        cancelled, tweets = counts()
        yield
        with FileLock(folder.lock, timeout=0):
            assert counts() == (cancelled + 1, tweets)

    if not folder.results.exists():
        served.ended(served.trigger("import", files=[str(EXAMPLES)]))
    return checked


def test_cancel_does_not_wait_for_shards(served, folder, tmp_path, unwound):
    (folder.root / "settings.toml").write_text("processes = 1")
    with unwound():
        run_id, processes = start_tagging(served, tmp_path)
        assert not [p for p in processes if served.login in " ".join(p.cmdline())]
        time.sleep(0.3)  # For the process to be handed its work.
        shard_processes(served)[0].suspend()  # It now stands for a shard that takes minutes.
        cancel(served, run_id)


def test_cancel_does_not_wait_for_the_lock(served, folder):
    with FileLock(folder.lock):
        cancel(served, wait_in_line(served))


def test_the_password_is_in_two_private_files_and_in_no_history(served, folder):
    secret = served.login.partition(":")[2].encode()
    files = [path for path in folder.root.rglob("*") if path.is_file()]
    modes = {
        path.name: path.stat().st_mode & 0o777 for path in files if secret in path.read_bytes()
    }
    assert modes == {"login": 0o600, "serving.json": 0o600}


def test_ctrl_c_stops_a_run_and_a_restart_keeps_what_was_set(served, folder, tmp_path, unwound):
    deployment = served.deployment("daily-refresh")
    schedule = f"deployments/{deployment['id']}/schedules/{deployment['schedules'][0]['id']}"
    served.api("PATCH", schedule, active=False)
    with unwound():
        run_id, processes = start_tagging(served, tmp_path)
        served.process.send_signal(signal.SIGINT)
        served.process.send_signal(signal.SIGTERM)  # Impatience must not cut the stopping short.
        assert served.process.wait(30) == 0
    assert still_running(processes) == []

    with serve(folder.root) as again:
        assert again.login == served.login
        assert again.ended(run_id)["type"] == "CRASHED"
        assert False in [s["active"] for s in again.deployment("daily-refresh")["schedules"]]
        with unwound():
            _, processes = start_tagging(again, tmp_path)
            again.process.kill()
            assert still_running(processes, 3 * GRACE) == []


def test_a_hangup_stops_commands_too_and_a_chosen_password_is_not_kept(served, folder):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under nohup, children would ignore it too.
    stop(served.process)
    with serve(folder.root, login="ada:her own: phrase") as own, FileLock(folder.lock):
        assert own.client.get(f"{own.url}/api/hello").status_code == 200
        former = tuple(served.login.split(":"))
        assert own.client.get(f"{own.url}/api/hello", auth=former).status_code == 401
        command = start(folder)
        read_until(command, "Waiting for another run")
        processes = [command, *own.process.children(recursive=True)]
        own.process.send_signal(signal.SIGHUP)
        assert (own.process.wait(30), still_running(processes, 3 * GRACE)) == (0, [])
    assert command.stderr.read() == f"{SERVE_STOPPED}\n"
    kept = [path for path in folder.prefect_home.iterdir() if path.is_file()]
    assert not [path for path in kept if b"her own" in path.read_bytes()]
