"""Timing the report, the annotation page and Prefect's form in Chromium."""

from collections.abc import Iterator
from pathlib import Path

from fieldmarks.tasks.workspace import Workspace
from tests.annotation.serving import served
from tests.browser import browser
from tests.serving import Served

from .measure import Timing, stopwatch


def time_report(report: Path, handle: str) -> Iterator[Timing]:
    with browser() as chromium:
        page = chromium.new_page()
        lap = stopwatch()
        page.goto(report.as_uri())
        page.evaluate("everyone.then(() => new Promise(requestAnimationFrame))")
        yield "report: open", "page", lap()
        page.type("#find", handle)
        page.click("#view a.tile")
        page.wait_for_selector("#cloud svg")
        yield "report: find a user", "page", lap()


def time_annotation(workspace: Path) -> Iterator[Timing]:
    lap = stopwatch()
    with served(Workspace(workspace)) as server:
        yield "crowd serve, first start", "command", lap()
        with browser() as chromium:
            page = chromium.new_page()
            lap()
            page.goto(f"{server.address}/owner#{server.owner_secret}")
            page.locator("article").first.wait_for()
            yield "annotation: owner's page", "page", lap()
            page.fill("#name", "scripted")
            page.get_by_role("button", name="Make link").click()
            link = page.get_by_label("Link for scripted").input_value()
            lap()
            page.goto(link)
            page.get_by_role("button", name="Start labelling").click()
            page.locator(".editor").wait_for()
            for key in ["0", "Enter"] * 5:
                page.keyboard.press(key)
            page.get_by_text("1 HIT done").wait_for()
            yield "annotation: open and submit a HIT", "page", lap()


def time_prefect_form(server: Served) -> Iterator[Timing]:
    with browser() as chromium:
        page = chromium.new_page()
        server.log_in(page)
        lap = stopwatch()
        page.goto(f"{server.url}/v2/deployments/deployment/{server.deployment('tag')['id']}/run")
        page.get_by_role("button", name="Add item").first.wait_for()
        yield "Prefect UI: open the tag form", "page", lap()
