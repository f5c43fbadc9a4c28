"""Using the pages as people do, by clicks and key presses."""

import re

from playwright.sync_api import expect

from tests.annotation.project import NAMES

DESKTOP = {"viewport": {"width": 1100, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
TITLES = {"PER": "Person", "LOC": "Place"}
expect.set_options(timeout=20_000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def word(page, text):
    return page.locator(".editor .word").get_by_text(text, exact=True)


def mark_the_name(page, how="click"):
    expect(page.locator(".editor")).to_be_visible()
    (name,) = set(page.locator(".editor .word").all_text_contents()) & set(NAMES)
    getattr(word(page, name), how)()
    press(page, TITLES[NAMES[name]])


def label_hit(page, how="click"):
    for last in [False] * 4 + [True]:
        mark_the_name(page, how)
        press(page, "Submit" if last else "Next")
    expect(page.locator("#tally")).to_have_text(re.compile("^1 "))


def make_link(owner, name):
    owner.locator("#name").click()
    owner.keyboard.type(name)
    keys(owner, "Enter")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
