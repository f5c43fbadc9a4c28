import random

import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.tagging.queries import totals
from fieldmarks.tasks.workspace import Workspace
from tests.corpus import day, example_rows, tag, timelines

INTERESTS = """SELECT lower(tag), count FROM user_tags
               WHERE method = 'interests' AND NOT is_inferred AND handle = ? ORDER BY rank"""


@pytest.fixture
def interests(workspace, published):
    """Tag one user's tweets, and give each interest's count, best first."""

    def found(texts, handle="ann", **settings):
        tag(workspace, timelines(**{handle: texts}), **settings)
        return dict(published(workspace, INTERESTS, handle))

    return found


def test_phrases_come_whole_with_no_fragment_or_second_name(interests):
    assert interests(
        [
            "Flying to Puerto Rico today",
            "People in Puerto Rico still need help",
            "So proud of #PuertoRico",
            "We must act on climate change",
            "Climate change is here",
            "A good thread on #climatechange",
        ]
    ) == {"puerto rico": 3, "climate change": 3}


def test_no_phrase_is_made_of_words_that_were_not_side_by_side(interests):
    texts = ["the bread I bake", "Chess tonight", "more bread 🍞 chess later", "bread\nchess again"]
    assert set(interests(texts)) <= {"baking", "bread", "chess"}
    assert "chess" in interests(texts)


def test_a_hashtag_is_split_and_merged_with_its_words(interests):
    found = interests(
        ["Off #seaglasshunting", "More #SeaGlassHunting", "I love #cycling", "Cycling again"]
    )
    assert found == {"sea glass hunting": 2, "cycling": 2}


def test_a_known_name_is_found_whatever_its_parts_of_speech(interests):
    assert interests(["watching breaking bad", "Breaking Bad is so good"]) == {"breaking bad": 2}


def test_code_names_can_be_interests(interests):
    found = interests(["Watching F1 in 2026", "F1 is back", "I got a PS5", "My PS5 broke in 2026"])
    assert set(found) == {"formula 1", "ps5"}


def test_the_users_own_name_is_left_out_but_a_topic_in_the_handle_is_not(interests):
    texts = [
        "New post by Ada Finch on chess",
        "Ada Finch plays chess",
        "Vote for Finch",
        "#AdaFinch",
    ]
    assert set(interests(texts, handle="AdaFinch_chess")) == {"chess"}


def test_an_advert_and_a_thread_rank_below_what_recurs(workspace, published):
    hobby = [
        "A morning of pottery",
        "I am back at pottery",
        "We talked about pottery",
        "Pottery is hard",
    ]
    advert = [f"Buy your insurance at {n} https://example.org/{n}" for n in range(12)]
    words = ["fun", "long", "slow", "loud", "late", "odd"]
    rows = timelines(ann=hobby + advert + [f"The tennis was {word}" for word in words])
    for row in rows[-len(words) :]:
        row["created_at"] = day(300)
    tag(workspace, rows)
    assert published(workspace, INTERESTS, "ann")[0] == ("pottery", 4)


def test_a_user_gets_the_same_interests_alone(workspace, tmp_path, published):
    query = "FROM user_tags WHERE method = 'interests' AND handle = 'mara_kilnworks' ORDER BY rank"
    tag(workspace, example_rows())
    alone = Workspace(tmp_path / "alone")
    migrate(alone)
    tag(alone, [row for row in example_rows() if row["author"] == "mara_kilnworks"])
    assert published(alone, query) == published(workspace, query) != []


def test_each_tag_has_a_confidence_and_the_tweets_behind_it(workspace, published):
    tag(workspace, example_rows())
    query = """SELECT any_value(confidence), list(text), any_value(user_tags.tag)
               FROM user_tags LEFT JOIN tag_tweets USING (user_id, rank)
               LEFT JOIN tweets USING (tweet_id)
               WHERE starts_with(concept_id, 'term:') GROUP BY user_tags.user_id, rank"""
    assert published(workspace, query)
    for confidence, texts, name in published(workspace, query):
        letters = "".join(filter(str.isalnum, name.lower()))[:-2]
        assert 0 < confidence < 1
        assert all(letters in "".join(filter(str.isalnum, text.lower())) for text in texts)


def test_thin_evidence_gives_fewer_tags_and_a_reason(interests, workspace, published):
    assert set(interests(["Great day with the people", "I love chess", "More chess today"])) == {
        "chess"
    }
    [(has_enough, note)] = published(workspace, "SELECT has_enough, note FROM users")
    assert (has_enough, "usable tweets" in note) == (False, True)


def test_block_and_merge_lists(interests, workspace, published):
    (workspace.root / "block.txt").write_text("#Kayaks\n")
    (workspace.root / "merge.txt").write_text("Formula 1 = F1, formula one\n")
    found = interests(
        ["my kayak", "the kayak again", "Watching F1", "I love formula one", "Go #Formula1"]
    )
    assert found == {"formula 1": 3}
    assert published(workspace, "FROM user_tags WHERE tag ILIKE 'kayak%'") == []
    (workspace.root / "merge.txt").write_text("F1 = formula one\nracing = formula one\n")
    with pytest.raises(UserError, match="line 2"):
        tag(workspace)


def test_sensitive_tags_are_withheld_from_every_method_and_counted(workspace, published):
    subjects = [
        "diabetes",
        "Muslims",
        "#type1diabetes",
        "health care",
        "the election",
        "conservation",
    ]
    texts = [
        f"{start} {subject}" for subject in subjects for start in ("A talk on", "I read about")
    ]
    rows = timelines(ann=texts, bo=["my dog"])
    query = "SELECT DISTINCT method FROM user_tags WHERE regexp_matches(lower(tag), ?) ORDER BY 1"
    every = [("interests",), ("textrank",), ("tfidf",)]

    tag(workspace, rows)
    assert published(workspace, query, "diabet|muslim") == []
    assert published(workspace, "FROM tag_tweets WHERE tag ILIKE '%diabet%'") == []
    for topic in ("health", "election", "conservation"):
        assert published(workspace, query, topic) == every
    assert totals(workspace)["sensitive tags withheld"] >= 6
    gaps = "SELECT 1 FROM user_tags GROUP BY user_id, method HAVING max(rank) <> count(*)"
    assert published(workspace, gaps) == []

    tag(workspace, keep_sensitive=True)
    assert published(workspace, query, "diabet") == every
    (workspace.root / "sensitive.txt").write_text("[withhold]\nelections\n[allow]\ndiabetes")
    tag(workspace)
    assert (published(workspace, query, "election"), published(workspace, query, "diabet")) == (
        [],
        every,
    )


def test_in_a_long_timeline_a_handful_of_mentions_is_no_interest(interests):
    rng = random.Random(0)

    def tweets(subject, count):
        words = ["".join(rng.choices("bcdfg", k=7)) for _ in range(count)]
        return [f"I read about {subject} with the {word}" for word in words]

    texts = tweets("chess", 300) + tweets("climate change", 4) + tweets("it", 2700)
    assert list(interests(rng.sample(texts, len(texts)))) == ["chess"]
