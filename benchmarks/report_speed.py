"""Time similar users, the report and the commands: python -m benchmarks.report_speed WORKSPACE

WORKSPACE is tagged, and is only read: the work is done on a copy.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from fieldmarks.tasks.grouping import find_audiences
from fieldmarks.tasks.reporting import write_report
from fieldmarks.tasks.reports.defaults import report_path
from fieldmarks.tasks.warehouse.audiences import are_current
from fieldmarks.tasks.warehouse.migrations import migrate
from fieldmarks.tasks.warehouse.publish import publish
from fieldmarks.tasks.warehouse.results import open_results
from fieldmarks.tasks.workspace import Workspace

FIELDMARKS = Path(sys.executable).with_name("fieldmarks")
LONGEST_RUN = "SELECT max(epoch(finished_at - started_at)) FROM runs WHERE flow = 'tag-users'"
SOMEBODY = "SELECT handle FROM community_members ORDER BY md5(user_id) LIMIT 1"
COMMANDS = [
    "show {}", "similar {}", "search climate change", "search #NBA", "search love", "search the",
    "audience music", "communities", "compare community:1", "trends {}", "trends",
]  # fmt: skip


def cpu_seconds() -> float:
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in used)


def timed(name: str, work: Callable[[], object], repeats: int = 1) -> float:
    """Print the median wall and CPU seconds, and return the first."""
    laps = []
    for _ in range(repeats):
        start, cpu = time.perf_counter(), cpu_seconds()
        work()
        laps.append((time.perf_counter() - start, cpu_seconds() - cpu))
    wall, cpu = map(statistics.median, zip(*laps, strict=True))
    print(f"{name:36} {wall:6.2f} s {cpu:6.2f} CPU-s", flush=True)
    return wall


def print_peak_memory() -> None:
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.1f} GB")


def time_command(workspace: Workspace, command: str) -> None:
    line = [str(FIELDMARKS), "--workspace", str(workspace.root), *command.split()]
    timed(command, lambda: subprocess.run(line, check=True, capture_output=True), repeats=3)


def time_browser(report: Path, handle: str) -> None:
    if not (chromium := shutil.which("chromium")):
        return
    from playwright.sync_api import sync_playwright

    def open_report() -> None:
        page.goto(report.as_uri())
        page.evaluate("everyone.then(() => new Promise(requestAnimationFrame))")

    def find_user() -> None:
        page.fill("#find", handle)
        page.click("#view a.tile")
        page.wait_for_selector("#cloud svg")

    with sync_playwright() as playwright:
        options = {"executable_path": chromium, "args": ["--disable-background-networking"]}
        page = playwright.chromium.launch(**options).new_page()
        timed(f"open the report ({report.stat().st_size / 1e6:.0f} MB)", open_report)
        timed("find and open a user's page", find_user)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Workspace.find)
    source = parser.parse_args().workspace
    with TemporaryDirectory() as folder:
        copy = Workspace(Path(folder))
        copy.private.mkdir()
        shutil.copyfile(source.results, copy.database)
        migrate(copy)
        alike = timed("similar users and communities", lambda: find_audiences.fn(copy, False))
        added = alike + timed("report", lambda: write_report.fn(copy))
        timed("seeing that nothing changed", lambda: are_current(copy))
        print_peak_memory()
        publish(copy)
        with open_results(copy) as db:
            run, handle = (db.execute(query).fetchall()[0][0] for query in (LONGEST_RUN, SOMEBODY))
        if run:
            print(f"Both add {added / (run - alike):.0%} to the rest of a run of {run:.0f} s")
        for command in COMMANDS:
            time_command(copy, command.format(handle))
        time_browser(report_path(copy), handle)


if __name__ == "__main__":
    main()
