"""Concepts and categories, from tweets to tags. Every account here is invented."""

import random

import polars as pl
import pytest

import fieldmarks
from fieldmarks.app.cli import main
from fieldmarks.tasks.concepts.own_categories import read_own_categories
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.screening.screen import Screen
from fieldmarks.tasks.text.hashtags import readable
from fieldmarks.tasks.workspace import Workspace
from tests.corpus import example_rows, tag, timelines
from tests.reports.town import analyse

FANS = {
    "red": [
        "Come on #MUFC",
        "Man Utd were poor in the first half",
        "Great goal by @ManUtd",
        "Offside again",
    ],
    "hoops": [f"{word} night for the @Lakers" for word in ("Big", "Bad", "Long", "Wild")]
    + [
        "The new Taylor Swift album is great",
        "Taylor Swift tickets at last",
        "What a song by Adele",
    ],
    "puck": [
        "Capitals win in overtime #ALLCAPS",
        "Ovechkin scores again",
        "Bruins lost the power play",
        "Penguins goalie was great",
    ],
    "pitcher": [
        "The Giants need a new pitcher",
        "Home run for the Giants",
        "The Dodgers won in the ninth inning",
        "Giants win",
    ],
    "kicker": [
        "The Giants need a new quarterback",
        "Touchdown Giants",
        "The Dallas Cowboys won the NFL game",
        "Giants win",
    ],
    "pie": ["I baked an apple pie", "An apple with my cheese", "Cooking apple and pork for dinner"],
    "keeper": [
        "Checked the hives today",
        "Varroa treatment is done",
        "My bees have swarmed",
        "Off to the apiary",
    ],
    "darling": ["Good morning honey", "Honey I am home", "Sleep well honey"],
}
OWN = "[animals and pets > Beekeeping]\nbees, hive, honey\nThe apiary was full of bees today\n"


@pytest.fixture(scope="module")
def fans(tmp_path_factory):
    migrate(workspace := Workspace(tmp_path_factory.mktemp("fans")))
    (workspace.root / "categories.txt").write_text(OWN)
    analyse(workspace, timelines(**FANS))
    return workspace


@pytest.fixture
def tags(fans, published):
    query = (
        "SELECT tag, (is_inferred, count) FROM user_tags WHERE method = 'interests' AND handle = ?"
    )
    return lambda handle: dict(published(fans, query, handle))


@pytest.fixture
def audience(fans, capsys):
    def handles(*words):
        assert main(["--workspace", str(fans.root), "audience", *words]) == 0
        return {
            line.split()[0] for line in capsys.readouterr().out.splitlines() if line
        } & FANS.keys()

    return handles


def interests(rows, **options):
    return fieldmarks.tag(pl.DataFrame(rows), **options).filter(method="interests")


def test_aliases_and_handles_are_one_concept(tags):
    assert tags("red")["Manchester United"] == (False, 3)
    assert tags("hoops")["Los Angeles Lakers"] == (False, 4)


def test_an_ambiguous_name_is_read_from_the_users_other_tweets(tags):
    assert [name for name in tags("pitcher") if "Giants" in name] == ["San Francisco Giants"]
    assert [name for name in tags("kicker") if "Giants" in name] == ["New York Giants"]
    assert "Apple" not in tags("pie")


def test_an_inferred_tag_is_marked_has_tweets_and_is_no_top_category(tags, fans, published):
    assert tags("puck")["ice hockey"][0]
    query = """SELECT tag FROM user_tags WHERE is_inferred AND (
        tag IN (SELECT category FROM categories WHERE parent IS NULL)
        OR (user_id, rank) NOT IN (SELECT (user_id, rank) FROM tag_tweets))"""
    assert published(fans, query) == []
    orphans = "FROM user_tags ANTI JOIN concepts USING (concept_id) WHERE method = 'interests'"
    assert published(fans, orphans) == []


def test_users_categories_agree_with_their_tweets(fans, published):
    counted = """SELECT user_id, category, count(*)
        FROM tweet_categories JOIN tweets USING (tweet_id)
        SEMI JOIN user_categories USING (user_id, category) GROUP BY ALL ORDER BY ALL"""
    stored = "SELECT user_id, category, tweets FROM user_categories ORDER BY ALL"
    assert published(fans, counted) == published(fans, stored) != []


def test_an_audience_is_a_category_a_concept_or_a_mix(audience):
    sport = {"red", "hoops", "puck", "pitcher", "kicker"}
    assert audience("sport") == audience("Sports") == sport
    assert audience("soccer") == audience("#MUFC") == {"red"}
    assert audience("sport", "and", "music") == {"hoops"}
    assert audience("sport and not (baseball or ice hockey)") == sport - {"pitcher", "puck"}
    for question in ("sport but not baseball or ice hockey", "sport, not baseball, ice hockey"):
        assert audience(question) == sport - {"pitcher", "puck"}
    assert audience("music or food and drink, but not sport") == {"pie"} - sport
    assert audience("food and drink,music") == {"pie", "hoops"}
    assert audience("not", "sport", "and", "not", "food", "and", "drink") == {"keeper", "darling"}
    assert audience("sport and not cancer") == set()
    assert audience("sport", "--min-tweets", "50") == set()


@pytest.mark.parametrize(
    ("words", "said"), [("sport and", "missing"), ("(sport", "bracket"), ("", "missing")]
)
def test_a_question_that_has_no_answer_says_why(fans, capsys, words, said):
    assert main(["--workspace", str(fans.root), "audience", words]) == 1
    assert said in capsys.readouterr().err


def test_an_audience_is_written_whole(audience, tmp_path):
    audience("sport", "--limit", "1", "--out", str(tmp_path / "sport.csv"))
    assert set(pl.read_csv(tmp_path / "sport.csv")["handle"]) == audience("sport")


def test_search_finds_a_concept_by_its_other_names(fans, published):
    found = published(fans, "SELECT text FROM search_tweets('Manchester United') ORDER BY 1")
    assert [text for (text,) in found] == sorted(FANS["red"][:3])


def test_a_category_of_ones_own(audience, fans):
    assert audience("beekeeping") == audience("animals and pets") == {"keeper"}
    [found] = fieldmarks.categories(["My bees have left the hive"], workspace=fans.root)
    assert "beekeeping" in found


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[diabetics]\ninsulin", "sensitive attribute"),
        ("[sweet]\ninsulin pump, glucose", "sensitive attribute"),
        ("[sport]\nkabaddi", "no shipped category"),
        ("[pets > bees]", "not a top category"),
        ("bees, hives", "line 1: put it under"),
    ],
)
def test_a_bad_category_is_refused(workspace, text, said):
    (workspace.root / "categories.txt").write_text(text)
    with pytest.raises(UserError, match=said):
        tag(workspace)


def test_a_category_ignores_a_doubtful_split_or_singular(tmp_path):
    (tmp_path / "categories.txt").write_text("[real ale]\nbrewery, stout, pale ale, pint, hops")
    texts = ["Fab new book #CartesPostales", "The Irish hip hop scene", "A stout at the brewery"]
    found = fieldmarks.categories(texts, workspace=tmp_path)
    assert ["real ale" in names for names in found] == [False, False, True]


def test_one_withheld_word_is_left_out_of_a_category(tmp_path):
    (tmp_path / "categories.txt").write_text("[beekeeping]\nbees, hive, apiary, insulin pump")
    [own] = read_own_categories(tmp_path, Screen())
    assert own.phrases == ["beekeeping", "bees", "hive", "apiary"]


def test_the_users_lists_reach_concepts_and_categories(workspace, published):
    (workspace.root / "block.txt").write_text("Manchester United\nmusic")
    (workspace.root / "merge.txt").write_text("LA hoops = Los Angeles Lakers")
    tag(workspace, timelines(red=FANS["red"], hoops=FANS["hoops"]))
    named = "SELECT tag FROM user_tags UNION SELECT category FROM user_categories"
    found = {name for (name,) in published(workspace, named)}
    assert found & {"Manchester United", "music", "Los Angeles Lakers", "LA hoops"} == {"LA hoops"}


def test_a_term_has_one_spelling_for_everyone():
    spellings = ["tin toy", "Tin Toys", "#TinToy", "TIN TOYS"]
    starts = ["I love the", "We found a", "A photo of the", "Back to the"]
    texts = {f"user{n}": [f"{start} {x}" for start in starts] for n, x in enumerate(spellings)}
    found = interests(timelines(**texts)).filter(key="tintoy")
    assert (len(found) > 2, found.select("tag", "concept_id").n_unique()) == (True, 1)


@pytest.mark.parametrize("hashtag", ["#PGATour", "#indyRef2", "#ThisWeddingIsBenAnnas", "#tfnr"])
def test_a_doubtful_hashtag_is_not_split(hashtag):
    assert readable(hashtag) in (hashtag, "PGA Tour")


def test_an_authors_own_thread_counts_for_interests_alone():
    texts = [
        "Some thoughts",
        "First the pottery",
        "Then more pottery",
        "@ann pottery again",
        "@bo chess",
        "@cy more chess",
    ]
    rows = [row | {"is_reply": number > 0} for number, row in enumerate(timelines(ann=texts))]
    tags = fieldmarks.tag(pl.DataFrame(rows))
    assert tags.filter(pl.col("tag").is_in(["pottery", "chess"])).select(
        "method", "tag", "count"
    ).rows() == [("interests", "pottery", 3)]


def test_a_texts_categories_do_not_depend_on_the_others():
    texts = [row["text"] for row in example_rows()] + ["", "🏀", None]
    together = fieldmarks.categories(texts)
    for number in [*random.Random(0).sample(range(len(texts)), 8), -1, -2]:
        assert fieldmarks.categories([texts[number]]) == [together[number]]
    assert fieldmarks.categories([]) == []
