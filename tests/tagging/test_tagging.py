"""The paper's method, from a file to the published tables."""

import math
import random
from collections import Counter
from statistics import pstdev

import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.tagging import queries as shards
from fieldmarks.tasks.workspace import Workspace
from tests.corpus import example_rows, snapshot, tag, timelines
from tests.tagging.test_textrank import oracle

TAGS = "SELECT tag, score FROM user_tags WHERE handle = ? AND method = ? ORDER BY rank"


def test_tfidf_matches_a_worked_example(workspace, published):
    ann = ["I have a kayak", "the kayak and the tent", "this is my dog"]
    tag(workspace, timelines(ann=ann, bo=["a tent for the dog"], cy=["the dog"], di=["so it is"]))
    # Four English users, di among them. Ann has four candidates: kayak twice, tent and dog.
    assert published(workspace, TAGS, "ann", "tfidf") == [
        ("kayak", pytest.approx(2 / 4 * math.log(4 / 1))),
        ("tent", pytest.approx(1 / 4 * math.log(4 / 2))),
        ("dog", pytest.approx(1 / 4 * math.log(4 / 3))),
    ]
    assert published(workspace, "SELECT stem, user_count FROM idf ORDER BY 2") == [
        ("kayak", 1),
        ("tent", 2),
        ("dog", 3),
    ]


def test_textrank_entropy_and_deviation_follow_from_the_tokens(workspace, published):
    tag(workspace, example_rows(), top=1000, keep_sensitive=True)
    users = published(workspace, "SELECT handle, entropy, rank_stddev FROM users WHERE is_english")
    assert len(users) == 4
    for handle, entropy, deviation in users:
        stems = """SELECT list(stem) FROM tokens JOIN tweets USING (tweet_id)
                   WHERE is_candidate AND handle = ? GROUP BY tweet_id"""
        tweets = [row[0] for row in published(workspace, stems, handle)]
        expected = oracle(tweets)
        ours = "SELECT key, score FROM user_tags WHERE handle = ? AND method = 'textrank'"
        assert dict(published(workspace, ours, handle)) == pytest.approx(expected, abs=1e-4)
        counts = Counter(stem for tweet in tweets for stem in tweet)
        shares = [count / counts.total() for count in counts.values()]
        assert entropy == pytest.approx(-sum(share * math.log(share) for share in shares))
        assert deviation == pytest.approx(pstdev(sorted(expected.values())[-10:]), abs=1e-4)


def test_a_tag_is_the_usual_spelling_and_counts_every_form(workspace, published):
    tag(workspace, timelines(ann=["my kayak", "two kayaks", "Kayaks again"]))
    for method, spelling in (("textrank", "kayaks"), ("interests", "kayaking")):
        found = published(workspace, "SELECT tag, count FROM user_tags WHERE method = ?", method)
        assert found == [(spelling, 3)]


def test_a_cut_word_is_never_a_tag(workspace, published):
    tag(workspace, timelines(ann=["RT @tobi: saw a sea sl…"]))
    assert published(workspace, "SELECT word FROM tokens ORDER BY position") == [
        ("saw",),
        ("a",),
        ("sea",),
    ]


def test_a_user_without_words_gets_a_reason_and_others_finish(workspace, published):
    rows = timelines(mute=["so it is", ". . ."], shy=["@ann hi"], ann=["my kayak"], face=["🌶"])
    tag(workspace, rows, shards=16)
    assert published(workspace, "SELECT DISTINCT handle FROM user_tags") == [("ann",)]
    notes = dict(published(workspace, "SELECT handle, note FROM users"))
    assert "no nouns or adjectives" in notes["mute"]
    assert "no usable tweets" in notes["shy"]


def test_every_tweet_has_a_status(workspace, published):
    spanish = "Hoy he plantado tomates en la huerta"
    ann = ["I love my new kayak", "What a day for the beach", "We went to the lake", spanish]
    rows = timelines(ann=[*ann, "@bo see you there", "RT @bo: the tent leaks"], luz=[spanish])
    tag(workspace, rows, reposts="exclude")
    statuses = published(workspace, "SELECT status FROM tweet_status ORDER BY tweet_id")
    expected = ["used"] * 3 + ["non-English tweet", "reply", "repost", "non-English user"]
    assert [status for (status,) in statuses] == expected
    assert published(workspace, "SELECT DISTINCT tweet_id FROM tokens ORDER BY 1") == [
        ("1",),
        ("2",),
        ("3",),
    ]
    tag(workspace)
    assert "tent" in dict(published(workspace, TAGS, "ann", "textrank"))


def test_the_language_filter_shows_its_score_and_can_be_overruled(workspace, published):
    query = "SELECT is_english, english_score FROM users WHERE handle = ?"
    tag(workspace, example_rows())
    assert published(workspace, query, "lucia_huerta") == [(False, 0.0)]
    overrides = 'english_users = ["@Lucia_Huerta"]\nforeign_users = ["ada_finchcode"]'
    (workspace.root / "settings.toml").write_text(overrides)
    tag(workspace)
    assert published(workspace, query, "lucia_huerta") == [(True, 0.0)]
    assert published(workspace, query, "ada_finchcode") == [(False, 1.0)]
    assert published(workspace, TAGS, "lucia_huerta", "textrank")
    assert not published(workspace, TAGS, "ada_finchcode", "textrank")


@pytest.mark.parametrize(
    ("text", "message"),
    [("tpo = 3", "tpo: No such setting"), ("top = 0", "top: "), ("reposts = exclude", "line 1")],
)
def test_a_mistake_in_the_settings_is_named(workspace, text, message):
    (workspace.root / "settings.toml").write_text(text)
    with pytest.raises(UserError, match=message):
        tag(workspace)


@pytest.mark.parametrize("count", [2, 7])
def test_results_are_the_same_for_any_shard_count_and_row_order(workspace, tmp_path, count):
    rows = example_rows()
    tag(workspace, rows, shards=1)
    other = Workspace(tmp_path / "other")
    migrate(other)
    tag(other, random.Random(count).sample(rows, len(rows)), shards=count)
    assert snapshot(other) == snapshot(workspace)


def test_tagging_within_dates(workspace, published):
    rows = timelines(ann=["my kayak", "my tent", "my dog", "my cat", "my boat"])
    rows[-1]["created_at"] = ""
    (workspace.root / "settings.toml").write_text('since = 2020-01-03\nuntil = "2020-01-05"')
    tag(workspace, rows)
    assert set(dict(published(workspace, TAGS, "ann", "textrank"))) == {"tent", "dog"}


def test_any_folder_name_will_do(tmp_path, published):
    workspace = Workspace(tmp_path / "it's [2026] a=b *é" / "work space")
    migrate(workspace)
    tag(workspace, timelines(ann=["my kayak"], bo=["a dog"]), shards=2)
    assert published(workspace, TAGS, "ann", "tfidf") == [("kayak", pytest.approx(math.log(2)))]


def test_tfidf_is_the_same_in_parts(workspace, monkeypatch):
    tag(workspace, example_rows())
    whole = snapshot(workspace)
    monkeypatch.setattr(shards, "TAGS_PER_PART", 40)
    tag(workspace, min_english_share=0.5)
    assert snapshot(workspace) == whole
