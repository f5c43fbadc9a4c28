"""A real `fieldmarks serve`, and ways to drive it. The benchmarks use it too."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

FIELDMARKS = str(Path(sys.executable).with_name("fieldmarks"))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return value


def still_running(processes, seconds=10):
    """Those that are neither gone nor zombies after a wait."""

    def is_running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + seconds
    while (left := list(filter(is_running, processes))) and time.monotonic() < deadline:
        time.sleep(0.1)
    return left


def stop(process):
    if process.poll() is None:
        process.terminate()
        process.communicate(timeout=60)


@dataclass
class Served:
    process: psutil.Popen
    url: str
    login: str
    client: httpx.Client

    def log_in(self, page):
        """Type the password into the real UI."""
        page.goto(self.url)
        page.get_by_placeholder("admin:pass").click()
        page.keyboard.type(self.login)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Deployments").wait_for()

    def api(self, method, path, **body):
        response = self.client.request(method, f"{self.url}/api/{path}", json=body, timeout=60)
        response.raise_for_status()
        return response.json() if response.content else None

    def deployment(self, name):
        return next(d for d in self.api("POST", "deployments/filter") if d["name"] == name)

    def trigger(self, name, **parameters):
        path = f"deployments/{self.deployment(name)['id']}/create_flow_run"
        return self.api("POST", path, parameters=parameters)["id"]

    def ended(self, run_id, seconds=300):
        def state():
            state = self.api("GET", f"flow_runs/{run_id}")["state"]
            return state["type"] in ("COMPLETED", "FAILED", "CRASHED", "CANCELLED") and state

        return wait_for(state, seconds)

    def artifacts(self, run_id):
        found = self.api("POST", "artifacts/filter", artifacts={"flow_run_id": {"any_": [run_id]}})
        return {artifact["type"]: artifact["data"] for artifact in found}


@contextmanager
def serve(root, command=FIELDMARKS, login=None, **options):
    """Logged in with `login` as FIELDMARKS_PREFECT_AUTH, or else with what `serve` prints."""
    options["env"] = options.get("env", os.environ) | {"FIELDMARKS_PREFECT_AUTH": login or ""}
    arguments = [command, "serve", "--workspace", str(root), "--port", "0"]
    process = psutil.Popen(arguments, stdout=subprocess.PIPE, text=True, **options)
    try:
        address = next(m for line in process.stdout if (m := re.search(r"http://\S+", line)))
        printed = next(process.stdout).removeprefix("Password: ").strip()
        assert not login or login not in printed
        login = login or printed
        with httpx.Client(auth=tuple(login.split(":", 1))) as client:
            yield Served(process, address[0], login, client)
    finally:
        stop(process)
