"""The report, as a file and in a real browser."""

import base64
import gzip
import re

import pytest

from fieldmarks.app.cli import main
from fieldmarks.flows.forget import forget
from fieldmarks.tasks.db.connection import connect
from fieldmarks.tasks.db.publish import publish
from fieldmarks.tasks.reports import page as report_page
from tests.browser import browser
from tests.corpus import timelines
from tests.reports.town import MARKUP, analyse

HOSTILE = '</svg><img src=x>$^$"'


def report_of(workspace):
    assert main(["--workspace", str(workspace.root), "report"]) == 0
    return workspace.reports / "report.html"


def everything_in(path):
    """The page with its packed blocks unpacked."""
    return re.sub(
        r'(?<=<script type="text/plain" )[^>]*>([^<]*)',
        lambda block: gzip.decompress(base64.b64decode(block[1])).decode(),
        path.read_text(encoding="utf-8"),
    )


def test_screened_words_appear_only_if_the_tags_keep_them(own_town):
    page = everything_in(report_of(own_town))
    assert "<td>France</td>" in page
    assert not re.search("(?i)diabet|poker", page)
    analyse(own_town, keep_sensitive=True)
    page = everything_in(report_of(own_town))
    assert "<td>diabetes</td>" in page
    assert "My diabetes is bad" in page
    assert "poker" not in page


def test_an_interest_is_quoted_from_the_newest_tweets_that_reveal_nothing(own_town):
    innocent = ["Chess in Romania", "A diagnostic chess puzzle", "Chess with Christian Bale"]
    telling = ["#MAGA2020", "the Tories", "disabilities", "@diabetesUK", "#PokerNight", "poker"]
    texts = ["An older game of chess", *innocent, *(f"Chess and {words}" for words in telling * 2)]
    analyse(own_town, timelines(zoe=texts))
    page = everything_in(report_of(own_town))
    assert [text for text in texts if text in page] == innocent


def test_forgetting_removes_the_report_and_the_next_lacks_the_user(prefect_server, own_town, ask):
    path = report_of(own_town)
    assert "rider1" in everything_in(path)
    forget(["rider1"], workspace=own_town.root)
    assert not path.exists()
    ask("report", workspace=own_town)
    assert "rider1" not in everything_in(path)


def test_a_large_corpus_gives_pages_to_its_busiest_users(ask, tmp_path):
    ask("report", "--users", 2, "--out", tmp_path / "r.html")
    page = everything_in(tmp_path / "r.html")
    assert re.findall(r'\["x:@(\w+)"', page) == ["coder0", "rider0"]
    assert "The 2 users with most tweets" in page
    assert "ends in .html" in ask("report", "--out", tmp_path / "results.duckdb", fails=True)


@pytest.mark.parametrize("width", [1280, 360])
def test_an_analyst_browses_it_offline(own_town, published, monkeypatch, width):
    monkeypatch.setattr(report_page, "USERS_PER_BLOCK", 3)
    with connect(own_town) as db:
        db.execute("UPDATE internal.tags SET tag = ? WHERE tag = 'golf'", [HOSTILE])
    publish(own_town)
    path, requests, errors = report_of(own_town), [], []
    fits = "document.documentElement.scrollWidth <= innerWidth"
    with browser() as chromium:
        page = chromium.new_page(viewport={"width": width, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        assert page.evaluate(fits)
        assert page.locator("#communities .tile").count() == 3

        page.locator("#trends text", has_text=HOSTILE).click()
        page.get_by_role("heading", name=f"Interested in {HOSTILE}").wait_for()
        listed = page.locator("#view .tile b").all_inner_texts()
        assert sorted(listed) == [f"@rider{number}" for number in range(5)]

        page.click("#find")
        page.keyboard.type("@Coder1x")
        page.keyboard.press("Backspace")
        assert page.input_value("#find") == "@Coder1"
        page.locator("#view .tile", has_text="@coder1").wait_for()
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.textContent") == "Overview"
        page.keyboard.press("Shift+Tab")
        page.keyboard.type("@Coder0\n")
        page.get_by_role("heading", name="@coder0").wait_for()
        stored = "SELECT tag FROM user_tags WHERE handle = 'coder0' AND method = ? ORDER BY rank"
        for method in ("interests", "tfidf", "textrank"):
            tags = [tag for (tag,) in published(own_town, stored, method)]
            assert page.locator(f"#methods .{method} p span").all_inner_texts() == tags
        page.get_by_role("button", name="TextRank").click()
        assert page.locator("#cloud text").all_text_contents() == tags
        assert page.locator("#graph line").count() > 5
        assert MARKUP in page.locator("blockquote bdi").all_text_contents()
        assert page.evaluate(fits)

        page.locator("#similar a").first.click()
        page.get_by_role("heading", name=re.compile("@coder[1-4]")).wait_for()
        assert page.locator("img").count() == 0

        page.click("#find")
        page.keyboard.type("rider0\n")
        page.locator(".evidence", has_text="origami").get_by_text("Not quoted").wait_for()
    assert (requests, errors) == ([path.as_uri()], [])


def test_the_daily_refresh_finds_audiences_and_renews_the_report(prefect_server, own_town):
    from fieldmarks.flows.refresh import refresh

    with connect(own_town) as db:
        db.execute("DELETE FROM internal.members")
    refresh(workspace=own_town.root)
    assert "#community=3" in (own_town.reports / "report.html").read_text(encoding="utf-8")
