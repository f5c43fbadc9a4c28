"""prefect.yaml against the flows."""

import pkgutil

import pytest
from prefect.client.schemas.schedules import CronSchedule

from fieldmarks import flows
from fieldmarks.app.prefect_host.deployments import declared_deployments

DEPLOYMENTS = declared_deployments()


def test_every_flow_has_a_deployment():
    names = [m.name for m in pkgutil.iter_modules(flows.__path__) if not m.ispkg]
    entrypoints = [deployment["entrypoint"] for deployment in DEPLOYMENTS]
    assert sorted(entrypoints) == sorted(f"fieldmarks.flows.{name}.{name}" for name in names)


@pytest.mark.parametrize("deployment", DEPLOYMENTS, ids=lambda deployment: deployment["name"])
def test_a_deployment_fits_its_flow_and_makes_a_described_form(deployment):
    flow = pkgutil.resolve_name(deployment["entrypoint"])
    form = flow.parameters.model_dump_for_openapi()
    assert deployment.keys() <= {"name", "entrypoint", "work_pool", "schedules"}
    assert flow.description
    assert "workspace" in form["properties"]
    for name, field in form["properties"].items():
        assert field.get("description"), name
        assert field.keys() & {"type", "anyOf", "allOf", "$ref"}, name
        assert not any(word in name for word in ("password", "bearer")), name
    for schedule in deployment.get("schedules", []):
        CronSchedule(**schedule)
        assert not form.get("required")


def test_the_refresh_is_daily_and_retraining_weekly():
    crons = {
        d["name"]: d["schedules"][0]["cron"].split()[2:] for d in DEPLOYMENTS if "schedules" in d
    }
    assert crons["daily-refresh"] == ["*", "*", "*"]
    assert crons["weekly-retraining"] == ["*", "*", "0"]
