"""The pages in a real browser. All the workers are scripted."""

import re
import socket
from urllib.parse import urlsplit

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from fieldmarks.flows.continue_labelling import continue_labelling
from fieldmarks.tasks.annotation import items, workers
from fieldmarks.tasks.annotation.queries import take_in
from fieldmarks.tasks.annotation.rules import load_rules, rules_file
from fieldmarks.tasks.annotation.store import open_store
from fieldmarks.tasks.db.publish import publish
from fieldmarks.tasks.ner.store import load_model
from fieldmarks.tasks.spans.scoring import f1
from tests.annotation.browsing import (
    DESKTOP,
    PHONE,
    fits,
    keys,
    label_hit,
    make_link,
    mark_the_name,
    press,
    word,
)
from tests.annotation.project import (
    fill,
    honest,
    idle,
    import_texts,
    make_gold,
    rename,
    set_state,
    texts,
    work,
    write_rules,
)
from tests.annotation.serving import served, served_in_thread
from tests.browser import browser


@pytest.fixture(scope="module")
def chromium():
    with browser() as launched:
        yield launched


@pytest.fixture
def visit(chromium):
    """visit(link, device): a page in a browser profile of its own. Any error in it fails."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(link, device=DESKTOP):
        context = chromium.new_context(**device)
        context.on("weberror", lambda x: faults.append(x.error))
        context.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), refuse)
        (page := context.new_page()).goto(link)
        return page

    yield open_page
    for context in chromium.contexts:
        context.close()
    assert faults == []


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
            make_link(owner, name)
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
            keys(spammer, *["0", "Enter"] * 5)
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
        keys(page, "ArrowLeft", "ArrowLeft", "ArrowLeft", "Shift+ArrowLeft", "2")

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
        link = f"{server.address}/study/{store.project['study_secret']}?workerId=5f3a"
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
        with FileLock(workspace.lock):  # As a flow holds it: the server reads the database too.
            take_in(workspace, store)
    publish(workspace)
    rows = published(
        workspace, "SELECT text, spans FROM crowd_answers JOIN tweets USING (tweet_id)"
    )
    marked = {(text[x["start_char"] : x["end_char"]], x["label"]) for text, xs in rows for x in xs}
    assert marked == {("Ada Finch", "PER"), ("תל אביב", "LOC"), ("New Marlby", "LOC")}
    assert len(rows) == 4


@pytest.fixture
def page_for(visit, bare, store, rules):
    """page_for(name): a worker who has started, on a light server with ten tweets."""

    def start(name):
        page = visit(f"{address}/#{workers.invite(store, name)['secret']}")
        press(page, "Start labelling")
        expect(page.locator(".editor")).to_be_visible()
        return page

    fill(store, rules, 10)
    with served_in_thread(bare) as address:
        start.owner = lambda: visit(f"{address}/owner#{store.project['owner_secret']}")
        yield start


def answered(page, count):
    expect(page.locator(".step.answered")).to_have_count(count)


def test_two_tabs_share_a_draft_and_each_hears_of_the_submission(page_for, store):
    first = page_for("ann")
    (second := first.context.new_page()).goto(first.url)
    press(second, "Tweet 5")
    mark_the_name(first)
    mark_the_name(second)
    answered(first, 2)
    first.reload()
    answered(first, 2)
    keys(first, *["0", "Enter"] * 3)
    first.get_by_role("button", name="Submit").dblclick()
    expect(second.locator("#notice")).to_contain_text("already submitted")
    expect(second.locator("#tally")).to_have_text("1 HIT done")
    expect(first.locator("#notice")).to_be_hidden()
    assert [len(items.decode(x)) for x in store.column("SELECT spans FROM answers")] == [
        1,
        0,
        0,
        0,
        1,
    ]


def test_a_second_browser_is_told_that_its_hit_was_already_in(page_for, store, rules):
    page = page_for("ann")
    work(store, rules, "ann")
    keys(page, *["0", "Enter"] * 5)
    expect(page.locator("#notice")).to_contain_text("already submitted")


def test_a_draft_outlives_a_pause_and_its_hits_expiry(page_for, store, rules):
    page = page_for("ann")
    mark_the_name(page)
    set_state(store, "ann", "paused")
    page.reload()
    expect(page.get_by_text("Your work is paused")).to_be_visible()
    set_state(store, "ann", "cleared")
    press(page, "Check again")
    answered(page, 1)
    store.run("UPDATE hits SET expires_at = 0")
    for name in "bo", "cy":
        work(store, rules, name)  # They finish its tweets.
    page.reload()
    answered(page, 1)


def test_a_draft_is_submitted_under_a_renamed_label(visit, bare, store, rules):
    fill(store, rules, 5)
    with served_in_thread(bare) as address:
        page = visit(f"{address}/#{workers.invite(store, 'ann')['secret']}")
        press(page, "Start labelling")
        expect(page.locator(".editor")).to_be_visible()
        keys(page, "ArrowRight", "1")
    rename(bare, "PER", "HUMAN")
    with served_in_thread(bare, port=urlsplit(address).port):
        page.reload()
        press(page, "Tweet 1")
        expect(page.locator(".editor mark")).to_have_attribute("data-title", "Person")
        keys(page, "Enter", *["0", "Enter"] * 4)
        expect(page.locator("#tally")).to_have_text("1 HIT done")
    assert store.column("SELECT spans FROM answers")[0] == '[[0,1,"HUMAN"]]'


def test_shortcuts_work_after_a_click_elsewhere_but_not_in_a_field(page_for):
    page = page_for("ann")
    page.locator("h1").click()
    keys(page, "0")
    page.locator("h1").click()
    keys(page, "Enter")
    expect(page.get_by_label("Tweet 2")).to_have_attribute("aria-current", "true")
    press(owner := page_for.owner(), "Make gold")
    make_link(owner, "u10")
    expect(owner.get_by_label("Link for u10")).to_be_visible()
    expect(owner.get_by_role("button", name="Save")).to_be_disabled()


def test_a_stale_button_does_what_it_says_and_gold_can_be_removed(page_for, store, rules):
    def state_after(*presses):
        for name in presses:
            press(owner, name)
        expect(owner.locator(".editor")).to_have_count(0)
        return store.column("SELECT state FROM items ORDER BY item DESC LIMIT 2")

    expect((owner := page_for.owner()).locator("article")).to_have_count(10)
    for name, how in ("ann", honest), ("bo", idle):
        work(store, rules, name, how, count=2)
    assert state_after("Make gold", "No entities", "Save") == ["gold", "disputed"]
    press(owner, "Remove")
    press(owner, "Put back")
    press(owner, "Remove")
    expect(owner.get_by_role("button", name="Put back")).to_be_focused()
    press(owner, "Disputed 10")
    expect(owner.get_by_role("button", name="Settle", exact=True)).to_have_count(20)
    work(store, rules, "cy", count=2)
    assert state_after("Settle", "Save") == ["settled", "agreed"]


def test_a_taken_name_gets_a_notice_and_the_table_keeps_the_focus(page_for, store, rules):
    make_link(owner := page_for.owner(), "ann")
    expect(owner.get_by_label("Link for ann")).to_be_visible()
    make_link(owner, "Ann")
    expect(owner.get_by_role("alert")).to_contain_text("already a worker called ann")
    expect(owner.locator("#worker-link")).to_have_count(0)
    keys(owner, "Shift+Tab", "Enter")
    expect(resume := owner.get_by_role("button", name="Resume")).to_be_focused()
    workers.invite(store, "bo")
    expect(owner.locator("#workers tr")).to_have_count(2)
    expect(resume).to_be_focused()


def test_guidelines_keep_their_lines_and_arabic_runs_right_to_left(visit, bare, store):
    rules_file(bare).write_text('guidelines = "Mark:\\n- people"\n[[labels]]\nname = "PER"')
    items.apply_rules(store, load_rules(bare))
    items.enqueue(store, [items.Tweet(None, "RT @wren_x: سافرت إلى القاهرة")])
    with served_in_thread(bare) as address:
        page = visit(f"{address}/#{workers.invite(store, 'ann')['secret']}")
        assert page.locator("#guidelines p").inner_text() == "Mark:\n- people"
        press(page, "Start labelling")
        places = [word(page, x).bounding_box()["x"] for x in ("RT", "@wren_x", "سافرت", "القاهرة")]
    assert places == sorted(places, reverse=True)


def test_a_participant_is_sent_back_and_stays_done_when_the_queue_refills(visit, bare, store):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    # The page's own icon stands in for the panel.
    panel = f"http://127.0.0.1:{port}/assets/icon.svg?cc=c0de"
    write_rules(bare, completion_url=f'"{panel}"')
    fill(store, load_rules(bare), 5)
    with served_in_thread(bare, port) as address:
        owner = visit(f"{address}/owner#{store.project['owner_secret']}")
        link = owner.get_by_label("Study link for Prolific").input_value()
        page = visit(link := link.replace("{{%PROLIFIC_PID%}}", "5f3a"))
        page.clock.install()
        press(page, "Start labelling")
        label_hit(page)
        expect(page.locator("#code")).to_have_text("c0de")
        page.clock.fast_forward(5000)
        page.wait_for_url(panel)
        items.enqueue(store, [items.Tweet(None, text) for text in texts(5, seed=1)])
        page.goto(link)
        expect(page.locator("#code")).to_have_text("c0de")
        expect(page.get_by_role("link")).to_have_attribute("href", panel)
        expect(owner.locator("tr", has_text="5f3a")).to_contain_text("Finished early")
        expect(owner.locator("#notes")).to_contain_text("1 of 1 participant finished")
