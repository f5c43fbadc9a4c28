"""The pages in a real browser. All the workers are scripted."""

import re

import pytest
from playwright.sync_api import expect

from fieldmarks.flows.continue_labelling import continue_labelling
from fieldmarks.tasks.annotation.rules import load_rules
from fieldmarks.tasks.annotation.store import open_store
from fieldmarks.tasks.ner.scoring import f1
from fieldmarks.tasks.ner.store import load_model
from fieldmarks.tasks.warehouse.annotation import take_in
from fieldmarks.tasks.warehouse.publish import publish
from tests.annotation.project import (
    NAMES,
    honest,
    import_texts,
    make_gold,
    texts,
    work,
    write_rules,
)
from tests.annotation.serving import served
from tests.browser import browser

DESKTOP = {"viewport": {"width": 1100, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
TITLES = {"PER": "Person", "LOC": "Place"}
expect.set_options(timeout=20_000)


@pytest.fixture
def visit():
    """visit(link, device): a page in a browser profile of its own. Any error in it fails."""
    faults = []

    def open_page(link, device=DESKTOP):
        page = chromium.new_context(**device).new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda x: x.url.startswith("http://127.0.0.1") or faults.append(x.url))
        page.goto(link)
        return page

    with browser() as chromium:
        yield open_page
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def word(page, text):
    return page.locator(".editor .word").get_by_text(text, exact=True)


def mark_the_name(page, how="click"):
    (name,) = set(page.locator(".editor .word").all_text_contents()) & set(NAMES)
    getattr(word(page, name), how)()
    press(page, TITLES[NAMES[name]])


def label_hit(page, how):
    for last in [False] * 4 + [True]:
        expect(page.locator(".editor")).to_be_visible()
        mark_the_name(page, how)
        press(page, "Submit" if last else "Next")
    expect(page.locator("#tally")).to_have_text("1 HIT done")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_two_workers_label_a_spammer_is_paused_and_a_model_is_trained(
    visit, prefect_server, workspace, published
):
    import_texts(workspace, wren=texts(70))
    write_rules(workspace, round_size=50, fewest_to_train=40)
    rules = load_rules(workspace)
    with served(workspace) as server, open_store(workspace) as store:
        make_gold(store, rules, 4)
        owner = visit(f"{server.address}/owner#{server.owner_secret}")
        owner.locator("article").get_by_role("button", name="Make gold").first.click()
        mark_the_name(owner)
        press(owner, "Save")
        expect(owner.get_by_role("button", name="Gold 5")).to_be_visible()

        def join(name, device):
            owner.locator("#name").fill(name)
            press(owner, "Make link")
            page = visit(owner.get_by_label(f"Link for {name}").input_value(), device)
            expect(page.get_by_text("Mark every name")).to_be_visible()
            press(page, "Start labelling")
            return page

        label_hit(join("ann", DESKTOP), "click")
        label_hit(phone := join("bo", PHONE), "tap")
        assert fits(phone)
        expect(owner.get_by_role("button", name="Agreed 4")).to_be_visible()

        spammer = join("<b>spam</b>", DESKTOP)
        for done in range(5):
            expect(spammer.locator("#tally")).to_contain_text(f"{done} HIT")
            for key in ["0", "Enter"] * 5:
                spammer.keyboard.press(key)
        row = owner.locator("tr", has_text="<b>spam</b>")
        expect(row).to_contain_text("marking nothing")
        spammer.reload()
        expect(spammer.get_by_text("Your work is paused")).to_be_visible()

        for name in "ann", "bo":
            work(store, rules, name, count=20)
        run = continue_labelling(workspace.root)
        assert run.notes[-1] == "Queued 20 more tweets, chosen by model 1."
        expect(owner.locator("#notes")).to_contain_text("chosen by model 1")
        row.get_by_role("button", name="Resume").click()
        expect(row).to_contain_text("Resumed by you")
        press(spammer, "Check again")
        expect(spammer.locator(".editor")).to_be_visible()
        owner.set_viewport_size(PHONE["viewport"])
        assert fits(owner)
    statuses = "SELECT DISTINCT worker, status FROM crowd_answers ORDER BY worker"
    expected = [("<b>spam</b>", "rejected"), ("ann", "answered"), ("bo", "answered")]
    assert published(workspace, statuses) == expected
    unseen = [text.split() for text in texts(50, seed=1)]
    assert f1(map(honest, unseen), load_model(workspace.models / "1").predict(unseen)) > 80


def test_spans_keep_their_offsets_by_mouse_keyboard_and_touch(visit, workspace, published):
    emoji, hebrew = "🚲👨‍👩‍👧 Ada Finch rode <img src=x> home", "נסעתי אל תל אביב עם Wren 🚲"
    import_texts(workspace, wren=[emoji, hebrew, "off to New Marlby 🇳🇴", "nothing to see"])
    write_rules(workspace, study_hits=1, completion_code='"c0de"')

    def by_mouse(page):
        word(page, "Ada").drag_to(word(page, "Finch"))
        press(page, "Person")
        word(page, "home").click()
        press(page, "Event")
        press(page, "Undo")

    def by_keyboard(page):
        for key in "ArrowLeft", "ArrowLeft", "ArrowLeft", "Shift+ArrowLeft", "2":
            page.keyboard.press(key)

    def by_touch(page):
        for text in "New", "Marlby":
            word(page, text).tap()
        press(page, "Product")
        word(page, "New").tap()
        press(page, "Place")

    def nothing(page):
        expect(page.locator(".editor .primary")).to_be_disabled()
        word(page, "see").click()
        page.keyboard.press("1")
        press(page, "No entities")

    ways = {"Finch": by_mouse, "Wren": by_keyboard, "Marlby": by_touch, "nothing": nothing}
    with served(workspace) as server, open_store(workspace) as store:
        link = f"{server.address}/study/{store.project['study_secret']}?PROLIFIC_PID=5f3a"
        page = visit(link, DESKTOP | {"has_touch": True})
        press(page, "Start labelling")
        for number in range(1, 5):
            expect(page.get_by_label(f"Tweet {number}")).to_have_attribute("aria-current", "true")
            shown = page.locator(".editor .tweet").text_content()
            ways[re.search("|".join(ways), shown)[0]](page)
            page.goto(link)  # Coming back loses nothing.
        expect(page.locator(".editor")).to_be_visible()
        page.context.set_offline(True)
        press(page, "Submit")
        expect(page.get_by_role("alert")).to_contain_text("can't be reached")
        page.context.set_offline(False)
        press(page, "Submit")
        expect(page.locator("#code")).to_have_text("c0de")
        take_in(workspace, store)
    publish(workspace)
    rows = published(
        workspace, "SELECT text, spans FROM crowd_answers JOIN tweets USING (tweet_id)"
    )
    marked = {(text[x["start_char"] : x["end_char"]], x["label"]) for text, xs in rows for x in xs}
    assert marked == {("Ada Finch", "PER"), ("תל אביב", "LOC"), ("New Marlby", "LOC")}
    assert len(rows) == 4
