"""Registering prefect.yaml's deployments with our own server."""

import pkgutil
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import (
    DeploymentScheduleCreate,
    DeploymentUpdate,
    WorkPoolCreate,
)
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed
from prefect.workers.process import ProcessWorker

from .engine import COMMAND

POOL = "fieldmarks"


def declared_deployments() -> list[dict[str, Any]]:
    # flows/prefect.yaml is a link to the top-level file, which puts it in the wheel.
    text = files("fieldmarks.flows").joinpath("prefect.yaml").read_text(encoding="utf-8")
    deployments: list[dict[str, Any]] = yaml.safe_load(text)["deployments"]
    return deployments


def register(client: SyncPrefectClient, declared: dict[str, Any]) -> None:
    """Create a deployment, or renew its code and form. What was set in the UI is kept."""
    flow = pkgutil.resolve_name(declared["entrypoint"])
    code = {
        "entrypoint": declared["entrypoint"],
        "description": flow.description,
        "parameter_openapi_schema": flow.parameters.model_dump_for_openapi(),
        # Relative paths in a form then mean what they would on the command line.
        "job_variables": {"working_dir": str(Path.cwd()), "stream_output": False},
    }
    try:
        existing = client.read_deployment_by_name(f"{flow.name}/{declared['name']}")
    except ObjectNotFound:
        schedules = [CronSchedule(**schedule) for schedule in declared.get("schedules", [])]
        client.create_deployment(
            client.create_flow(flow),
            declared["name"],
            work_pool_name=POOL,
            schedules=[DeploymentScheduleCreate(schedule=schedule) for schedule in schedules],
            pull_steps=[],
            **code,
        )
    else:
        client.update_deployment(existing.id, DeploymentUpdate(**code))


def register_all(client: SyncPrefectClient) -> int:
    # With the template given, Prefect has no need to ask GitHub for one.
    template = ProcessWorker.get_default_base_job_template()
    template["variables"]["properties"]["command"]["default"] = COMMAND
    pool = WorkPoolCreate(name=POOL, type="process", base_job_template=template)
    client.create_work_pool(pool, overwrite=True)
    deployments = declared_deployments()
    for declared in deployments:
        register(client, declared)
    return len(deployments)


def close_orphaned_runs(client: SyncPrefectClient) -> None:
    """Mark as crashed the runs that were under way when this server last stopped."""
    unfinished = {"state": {"type": {"any_": ["RUNNING", "PENDING", "CANCELLING"]}}}
    message = "Interrupted. The last results are intact; run it again to resume."
    for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(unfinished)):
        client.set_flow_run_state(run.id, Crashed(message=message), force=True)
