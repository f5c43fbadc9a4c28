"""`fieldmarks serve`: a real server, worker and browser."""

import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil
import pytest

from fieldmarks.app.prefect_host.deployments import declared_deployments
from fieldmarks.tasks.workspace import Workspace
from tests.browser import browser
from tests.corpus import EXAMPLES, ROOT, timelines, write_csv
from tests.serving import FIELDMARKS, serve, still_running, wait_for

IMPORTS = {"name": {"any_": ["import-tweets"]}}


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
    assert httpx.post(url, json={}, headers=headers).status_code == 403
    own = httpx.post(url, json={}, headers={"Origin": served.url})
    assert (own.status_code, own.headers["x-frame-options"]) == (200, "DENY")


def run_from_form(page, served, name, path=None):
    """Fill in a deployment's first list with `path`, run it, and open the run's artifacts."""
    page.goto(f"{served.url}/v2/deployments/deployment/{served.deployment(name)['id']}/run")
    if path:
        page.get_by_role("button", name="Add item").first.click()
        page.get_by_role("tabpanel", name="Form").get_by_role("textbox").first.fill(path)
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
    httpx.post(f"{url}/schedules", json=[{"schedule": schedule, "active": True}]).raise_for_status()
    served.api("POST", f"deployments/{deployment}/schedule")
    fired = {"deployment_id": {"any_": [deployment]}, "start_time": {"is_null_": False}}
    run = wait_for(lambda: served.api("POST", "flow_runs/filter", flow_runs=fired))[0]
    assert (run["auto_scheduled"], served.ended(run["id"])["type"]) == (True, "COMPLETED")
    artifacts = served.artifacts(run["id"])
    assert artifacts["progress"] == 100
    assert "Not imported" in artifacts["markdown"]
    assert published(folder, "SELECT DISTINCT tag FROM user_tags WHERE handle = 'inez'") == [
        ("kayak",)
    ]


def test_a_failed_run_says_what_to_do(served):
    run_id = served.trigger("tag", files=["nowhere.csv"])
    state = served.ended(run_id)
    assert (state["type"], "nowhere.csv" in state["message"]) == ("FAILED", True)
    assert "nowhere" in served.artifacts(run_id)["markdown"]


def test_commands_use_the_server_and_leave_the_users_profile_alone(served, folder, home):
    before = served.api("POST", "flow_runs/count", flows=IMPORTS)
    command = [FIELDMARKS, "import", EXAMPLES, "--workspace", folder.root]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"HOME": str(home)})
    assert served.api("POST", "flow_runs/count", flows=IMPORTS) == before + 1
    assert not (home / ".prefect").exists()


def test_a_team_deploys_with_prefects_own_command_and_runs_commands_there(served, tmp_path):
    team = {
        "PREFECT_API_URL": f"{served.url}/api",
        "PREFECT_HOME": str(tmp_path),
        "DO_NOT_TRACK": "1",
    }
    prefect = [Path(FIELDMARKS).with_name("prefect"), "--no-prompt", "deploy", "--all"]
    subprocess.run(prefect, cwd=ROOT, env=os.environ | team, check=True, capture_output=True)
    assert len(served.api("POST", "deployments/filter")) == len(declared_deployments())
    assert served.ended(served.trigger("import", files=[str(EXAMPLES)]))["type"] == "COMPLETED"

    before = served.api("POST", "flow_runs/count", flows=IMPORTS)
    command = [FIELDMARKS, "import", EXAMPLES, "--workspace", tmp_path / "other"]
    subprocess.run(
        command, env=os.environ | {"FIELDMARKS_PREFECT_URL": f"{served.url}/api"}, check=True
    )
    assert served.api("POST", "flow_runs/count", flows=IMPORTS) == before + 1


def test_it_stops_cleanly_and_keeps_what_was_set_in_the_ui(served, folder):
    deployment = served.deployment("daily-refresh")
    schedule = f"deployments/{deployment['id']}/schedules/{deployment['schedules'][0]['id']}"
    served.api("PATCH", schedule, active=False)
    children = served.process.children(recursive=True)
    served.process.terminate()
    assert (served.process.wait(30), still_running(children)) == (0, [])

    with serve(folder.root) as again:
        assert False in [s["active"] for s in again.deployment("daily-refresh")["schedules"]]
        children = again.process.children(recursive=True)
        again.process.kill()
        assert still_running(children) == []
