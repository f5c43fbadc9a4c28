"""Similar users, communities, audiences and comparisons, on a tagged workspace."""

import math
import random
import subprocess
import sys

import openpyxl
import pytest

from fieldmarks.tasks.audiences import queries as audiences
from fieldmarks.tasks.db.drafts import compact
from fieldmarks.tasks.db.publish import publish
from fieldmarks.tasks.forgetting.tasks import forget_names
from tests.corpus import tag, timelines
from tests.reports.town import PER_THEME, THEMES, analyse, town_rows

TABLES = ["user_topics", "similar_users", "communities", "community_members"]
TABLES += ["tag_trends(NULL, NULL)", "tags_by_period('month', NULL)"]


def ids(theme):
    return [f"x:@{theme}{number}" for number in range(PER_THEME)]


def test_neighbours_share_a_theme_and_the_topics_that_explain_it(town, published, ask):
    topics = {}
    for user, key, topic in published(town, "SELECT user_id, key, topic FROM user_topics"):
        topics.setdefault(user, {})[topic] = key
    for theme in THEMES:
        nearest = "SELECT other_id, shared FROM similar_users WHERE user_id = ? AND rank < 5"
        own, *others = ids(theme)
        found = dict(published(town, nearest, own))
        assert found.keys() == set(others)
        for other, shared in found.items():
            assert len(shared) == 4
            assert {topics[own][topic] for topic in shared} <= set(topics[other].values())
    assert "rider" in ask("similar", "@Rider1").splitlines()[4]
    assert "Did you mean" in ask("similar", "ridr1", fails=True)


def test_communities_are_the_themes_and_are_named_by_them(town, published, ask):
    members = "SELECT any_value(tags), list(user_id) FROM communities JOIN community_members "
    found = published(town, members + "USING (community) GROUP BY community")
    assert len(found) == len(THEMES)
    for theme, topics in THEMES.items():
        (tags,) = [tags for tags, users in found if set(ids(theme)) <= set(users)]
        others = {topic for name in THEMES.keys() - {theme} for topic in THEMES[name]}
        assert set(tags[:3]) & set(topics) and not set(tags) & others
    assert "The first 1 of 3 communities" in ask("communities", "--limit", 1)
    assert "no community 9" in ask("communities", 9, fails=True)


@pytest.mark.parametrize("typed", ["Machine Learning", "#machinelearning", "machine-learning"])
def test_an_audience_is_found_however_its_tag_is_typed(town, published, typed):
    found = published(town, "SELECT user_id FROM interested_in(?) ORDER BY ALL", typed)
    assert found == [(user,) for user in ids("coder")]


@pytest.mark.parametrize("typed", ["diabetes", "poker", "ython", "#", ".*", "' OR 1=1 --"])
def test_nobody_is_in_a_screened_or_senseless_audience(ask, typed):
    assert ask("audience", typed).startswith(
        "Withheld" if typed in ("diabetes", "poker") else "Nobody"
    )


def test_screened_words_are_topics_only_if_the_tags_keep_them(own_town, published):
    screened = "SELECT DISTINCT lower(topic) FROM user_topics WHERE key SIMILAR TO 'poker|diabet.*'"
    assert published(own_town, screened) == []
    analyse(own_town, keep_sensitive=True)
    assert ("diabetes",) in published(own_town, screened)
    assert ("poker",) not in published(own_town, screened)


def test_a_comparison_is_the_log_odds_of_users_with_a_prior(town, published):
    first, second = ids("rider") + ids("cook")[:2], ids("coder") + ids("cook")[2:]
    holders = "SELECT user_id FROM user_topics WHERE key = 'pizza'"
    users = {user for (user,) in published(town, holders)}
    a, b = len(users & set(first)), len(users & set(second))
    prior = 10 * (a + b + 0.5) / 16
    cells = [a + prior, 7 - a + 10 - prior, b + prior, 8 - b + 10 - prior]
    z = math.log(cells[0] * cells[3] / cells[1] / cells[2]) / math.sqrt(sum(1 / c for c in cells))
    compared = "SELECT first_users, second_users, z FROM compare_groups(?, ?) WHERE topic = 'pizza'"
    assert (a, b) == (2, 3)
    assert published(town, compared, first, second) == [(a, b, pytest.approx(z, abs=1e-6))]
    assert published(town, compared, second, first) == [(b, a, pytest.approx(-z, abs=1e-6))]


GROUP_FILES = {
    "plain.txt": b"rider0\nrider1\n\n# the third\nrider2",
    "windows.txt": "@Rider0\r\n@rider1 \r\n@RIDER2\r\n".encode("utf-16"),
    "table.csv": "Name;Username\nZoë;rider0\nB;rider1\nC;rider2\n".encode("cp1252"),
    "links": b"\xef\xbb\xbfhttps://x.com/rider0?s=20, twitter.com/rider1, x:@rider2",
}


@pytest.mark.parametrize("name", [*GROUP_FILES, "book.xlsx"])
def test_a_group_may_be_listed_in_any_usual_form(ask, tmp_path, name):
    book = openpyxl.Workbook()
    for row in [["handle", "note"], ["rider0", 1], ["@rider1", None], [], ["rider2", "x"]]:
        book.active.append(row)
    book.save(path := tmp_path / name)
    if name in GROUP_FILES:
        path.write_bytes(GROUP_FILES[name])
    expected = ask("compare", "rider0,rider1, @rider2", "cook1,cook2")
    assert expected.startswith("First: 3 users. Second: 2 users.")
    assert ask("compare", path, "cook1,cook2") == expected


def test_a_comparison_says_whom_it_left_out_and_what_it_cannot_do(ask, tmp_path):
    printed = ask("compare", "rider0,rider1,ghost", "rider1,cook0")
    assert "without interests: ghost." in printed
    assert "in both groups: 1." in printed
    assert "everyone else" in ask("compare", "community:1")
    assert "within the other" in ask("compare", "rider0", "rider0,rider1", fails=True)
    assert "No such file" in ask("compare", tmp_path / "none.csv", fails=True)
    assert "No user with interests" in ask("compare", "ghost," * 100, fails=True)
    assert "No user with interests" in ask("compare", "", fails=True)


def test_results_do_not_depend_on_order_shards_or_earlier_runs(
    town, workspace, published, monkeypatch
):
    rows = town_rows()
    random.Random(1).shuffle(rows)
    monkeypatch.setattr(audiences, "USERS_PER_PART", 6)
    (workspace.root / "block.txt").write_text("poker\n")
    analyse(workspace, rows[:150], shards=2)
    analyse(workspace, rows[150:], shards=3)
    for name in TABLES:
        everything = f"FROM {name} ORDER BY ALL"
        assert published(workspace, everything) == published(town, everything) != []


def test_audiences_are_known_to_be_stale_after_a_run_that_stopped_short(own_town):
    assert audiences.are_current(own_town)
    tag(own_town, timelines(newcomer=["I love cycling"]))
    assert not audiences.are_current(own_town)


def test_a_forgotten_user_is_gone_before_anything_is_recomputed(own_town, published):
    forget_names.fn(own_town, ["rider1"], [])
    compact(own_town)
    publish(own_town)
    assert b"rider1" not in own_town.results.read_bytes()
    others = "SELECT other_handle FROM similar_users WHERE handle = 'rider0'"
    assert ("rider2",) in published(own_town, others)
    assert ("rider1",) not in published(own_town, others)
    assert not audiences.are_current(own_town)


@pytest.mark.parametrize("texts", [{}, {"ann": ["so it is"]}, {"ann": ["I love chess"] * 3}])
def test_every_command_copes_with_next_to_nothing(workspace, ask, texts):
    analyse(workspace, timelines(**texts)) if texts else publish(workspace)
    assert "no communities" in ask("communities", workspace=workspace)
    assert "rising" not in ask("trends", workspace=workspace).replace("clearly rising", "")
    assert "Wrote" in ask("report", workspace=workspace)
    for kind in ("parquet", "csv", "xlsx", "gexf"):
        assert "Wrote" in ask("export", kind, workspace=workspace)
        assert "Wrote" in ask("export", kind, "--pseudonyms", workspace=workspace)
    if texts:
        assert "Nobody here" in ask("similar", "ann", workspace=workspace)


def test_reading_commands_import_nothing_heavy(town):
    script = """import sys
from fieldmarks.app.cli import main
for line in ["similar cook0", "search pizza", "trends", "audience pizza", "compare cook0"]:
    assert not main(["--workspace", sys.argv[1], *line.split()])
sys.exit(" ".join({"prefect", "torch", "polars", "scipy"} & set(sys.modules)) or None)"""
    done = subprocess.run([sys.executable, "-c", script, town.root], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_link_names_a_user_and_a_cut_list_says_so(ask):
    assert ask("similar", "https://x.com/Cook0?s=20") == ask("similar", "cook0")
    assert "--limit shows more" in ask("search", "pizza", "--limit", 1)
    assert "The last 2 periods" in ask("trends", "--by", "day", "--limit", 2)
    assert "--limit shows more" not in ask("trends", "--by", "year")
