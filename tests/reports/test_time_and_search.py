"""Tags over time, search and the word graph, against counts made in Python."""

from collections import Counter
from datetime import date
from itertools import combinations

import duckdb
import pytest
from scipy.stats import hypergeom

from tests.corpus import timelines
from tests.reports.town import analyse, town_rows


def test_a_period_counts_the_users_and_tweets_in_it_in_any_time_zone(town):
    golf = [row for row in town_rows() if "golf" in row["text"]]
    tweets = Counter(date.fromisoformat(row["created_at"][:8] + "01") for row in golf)
    with duckdb.connect() as db:
        db.execute(f"ATTACH '{town.results}' AS r (READ_ONLY); USE r; SET TimeZone = 'Etc/GMT-14'")
        query = "SELECT period, users, tweets FROM tags_by_period('month', NULL) WHERE tag = 'golf'"
        assert db.execute(query).fetchall() == [(month, 5, n) for month, n in tweets.items()]


def test_what_was_taken_up_rises_and_what_was_dropped_fades(town, published, ask):
    trends = published(town, "SELECT tag, trend FROM tag_trends(NULL, NULL)")
    assert (trends[0], trends[-1]) == (("golf", "rising"), ("tennis", "fading"))
    assert dict(trends)["Linux"] == "steady"
    assert "rising  golf" in ask("trends", "rider1", "--by", "quarter", "--split", "2020-04")
    assert "Nothing is clearly" in ask("trends", "--split", "2031")


def test_one_users_trend_is_a_hypergeometric_z_score(town, published):
    query = (
        "SELECT z, share_before, share_after FROM tag_trends('2020-04-01', ?) WHERE tag = 'golf'"
    )
    chance = hypergeom(24, 6, 12)
    z = pytest.approx((6 - chance.mean()) / chance.std(), abs=1e-4)
    assert published(town, query, "x:@rider1") == [(z, 0, 0.5)]


def test_a_user_who_was_collected_later_makes_no_trend(own_town, published):
    late = {"author": "newcomer", "created_at": "2021-01-01T00:00:00Z"}
    texts = ["I love astronomy", "We talked about astronomy again", "So it is"] * 9
    analyse(own_town, [late | {"id": n, "text": text} for n, text in enumerate(texts, 1)])
    assert published(own_town, "FROM interested_in('astronomy')")
    assert not published(own_town, "FROM tag_trends(NULL, NULL) WHERE tag = 'astronomy'")


def test_the_word_graph_counts_tweets_that_hold_both_words(town, published):
    user = "x:@cook1"
    nodes = "SELECT key, tag FROM user_tags WHERE user_id = ? AND method <> 'interests'"
    words = dict(published(town, nodes, user))
    held = "SELECT list(stem) FROM tokens JOIN tweets USING (tweet_id) WHERE user_id = ? "
    expected = Counter(
        pair
        for (stems,) in published(town, held + "GROUP BY tweet_id", user)
        for pair in combinations(sorted({words[stem] for stem in stems if stem in words}), 2)
    )
    graph = published(town, "SELECT word, other, tweets FROM word_graph([?])", user)
    assert {(word, other): tweets for word, other, tweets in graph} == expected != {}


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("PIZZA", ["pizza"]),
        ("bicycles", ["bicycle"]),
        ("cheese, pasta", ["pasta", "cheese"]),
        ('"choose pasta"', ["choose pasta"]),
        ("there is nothing better than golf", ["nothing better than golf"]),
        ("#climatechange", ["#ClimateChange"]),
        ("$x^$", ["$x^$"]),
    ],
)
def test_search_finds_exactly_the_tweets_with_all_the_words(town, published, query, words):
    expected = {str(row["id"]) for row in town_rows() if all(w in row["text"] for w in words)}
    found = published(town, "SELECT tweet_id FROM search_tweets(?)", query)
    assert {tweet for (tweet,) in found} == expected != set()


@pytest.mark.parametrize("query", ["izza", "pizz", ".*", "(", "\\", "%", "' OR 1=1 --"])
def test_search_takes_no_part_of_a_word_and_no_pattern(town, published, query):
    found = published(town, "SELECT text FROM search_tweets(?)", query)
    assert found == []


def test_search_and_audiences_take_singular_and_plural_alike(own_town, published):
    texts = ["I love puppies", "We talked about puppies at the beach", "I love the beach"]
    analyse(own_town, timelines(zoe=texts))
    for query, word in {"puppy": "puppies", "beaches": "beach"}.items():
        found = published(own_town, "SELECT text FROM search_tweets(?)", query)
        assert {text for (text,) in found} == {text for text in texts if word in text}
        assert published(own_town, "SELECT handle FROM interested_in(?)", query) == [("zoe",)]


def test_a_phrase_or_its_hashtag_ranks_above_scattered_words(town, published):
    found = published(town, "SELECT text FROM search_tweets('climate change')")
    assert found == [("We talked about #ClimateChange",), ("The climate will change",)]


def test_the_search_command(ask):
    assert "\x1b" not in ask("search", "chess")
    assert "  LOC  17000" in ask("search", "france", "--entity", "loc")
    assert ask("search", "pizza", "--entity", "any") == "0 tweets\n"
    assert ask("search", "--phrase", "change", "climate") == "0 tweets\n"
    assert "Use LOC, ORG or ANY" in ask("search", "france", "--entity", "city", fails=True)
    assert "Give some words" in ask("search", " ", fails=True)
