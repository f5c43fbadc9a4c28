"""Headless Chromium, where there is one."""

import os
import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        outcome = pytest.fail if os.environ.get("FIELDMARKS_REQUIRE_BROWSER") else pytest.skip
        outcome("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        yield launched
        launched.close()
