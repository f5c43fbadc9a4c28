"""The one judge of what is withheld or blocked."""

import pickle
import random

import polars as pl
import pytest

from fieldmarks.app.cli import main
from fieldmarks.tasks.screening.lists import entries
from fieldmarks.tasks.screening.screen import Screen, load_screen
from fieldmarks.tasks.text.lists import read_lines
from tests.corpus import ROOT, tag, timelines

REVEALING = [
    *"#HIVpositive #ADHDlife #PTSDrecovery #MAGA2020 #t1dmom #biblestudy @diabetesUK".split(),
    *"Quran mosque Tories disabilities Māori NASUWT PrEP 𝐥𝐞𝐬𝐛𝐢𝐚𝐧 LGBTQ+ Crohn’s".split(),
    *("Ramadan fasting", "insulin pump", "oncology ward", "sleep apnea", "food bank"),
    *("Trans Day of Visibility", "Sinn Féin", "parole officer", "ME/CFS"),
]
PLAIN = [
    *"nursing diagnostic Romania Christmas COVID prep epidemiology #transport".split(),
    "@ChristianBale",
    *("Christian Bale", "Union Station", "health care", "God of War", "cancer research"),
    *("labour market", "Keir Starmer", "Black Friday", "true crime", "", "#", "東京"),
]


def withheld(screen, *terms):
    return screen.verdicts(pl.Series(terms)).filter("is_sensitive")["tag"].to_list()


def quoted(screen, *texts):
    return pl.Series(texts).filter(screen.quotable(pl.Series(texts))).to_list()


@pytest.fixture
def own(tmp_path):
    """own(sensitive=..., block=...): the screen of a folder with those lists."""

    def screen(keep_sensitive=False, **lists):
        for name, text in lists.items():
            (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
        return pickle.loads(pickle.dumps(load_screen(tmp_path, keep_sensitive=keep_sensitive)))

    return screen


@pytest.mark.parametrize("spell", [str, str.title, lambda term: "#" + term.replace(" ", "")])
def test_revealing_terms_are_withheld_and_look_alikes_are_not(spell):
    revealing = [term if term == "PrEP" else spell(term) for term in REVEALING]
    assert withheld(Screen(), *revealing, *map(spell, PLAIN)) == revealing


def test_terms_on_no_list_are_judged_by_meaning_or_spelling():
    unseen = ["pituitary adenoma", "Melkite liturgies", "#dysautonomiafighter", "zorblizumab"]
    lines = read_lines(ROOT / "training/labels/sensitive.txt")
    assert not {entry for line in lines for entry in entries(line)} & {*map(str.lower, unseen)}
    assert withheld(Screen(), *unseen, "Christian Okafor", "Church Crescent") == unseen


def test_a_verdict_depends_on_the_term_alone():
    rng, words = random.Random(0), " ".join(REVEALING + PLAIN).split()
    terms = pl.Series([" ".join(rng.sample(words, rng.randint(1, 3))) for _ in range(30)]).unique()
    alone = pl.concat(Screen().verdicts(pl.Series([term])) for term in terms)
    assert Screen().verdicts(terms).rows() == alone.rows()


def test_a_tweet_is_quoted_unless_it_holds_a_term_that_is_withheld():
    frames = ["{}", "We talked about {} and then left https://t.co/gay", "Well...\n“{}”, again!"]
    innocent = [frame.format(term) for frame in frames for term in PLAIN]
    innocent += ["A stroke of luck", "Thank god it is Friday", "It is coming out in May"]
    telling = [frame.format(term) for frame in frames for term in REVEALING]
    telling += ["I am a Christian", "Proud to be trans", "Forgot my sertraline again"]
    assert quoted(Screen(), *telling, *innocent) == innocent


def test_the_users_lists_win_both_ways(own):
    screen = own(
        sensitive="[withhold]\nBales, 東京, gout flare\n[withhold alone]\nunion\n"
        "[allow]\ndiabetes, insulin pumps, sertraline, gout"
    )
    hidden = ["Christian Bale", "東京", "#Unions", "#goutflares", "Muslim diabetes group"]
    shown = ["Union Station", "#type1diabetes", "Insulin Pump", "sertraline dose", "gout"]
    assert withheld(screen, *hidden, *shown) == hidden
    texts = ["My diabetes is fine", "Diabetes and asthma", "I joined the union today"]
    assert quoted(screen, *texts) == texts[:1]


def test_a_blocked_word_hides_its_tag_and_any_tweet_that_holds_it(own):
    screen = own(block="puppy, hot dogs", sensitive="[allow]\npuppy love", keep_sensitive=True)
    terms = pl.Series(["#Puppies", "puppy love", "diabetes", "hotdog"])
    assert screen.showable(terms).to_list() == [False, True, True, False]
    hidden = ["Ah, puppy love", "#ILovePuppies", "Hello @puppy_fan", "A HOT-DOG!"]
    shown = ["My diabetes", "It is hot. Dogs know", "A hotdogger"]
    assert quoted(screen, *hidden, *shown) == shown


def test_no_method_publishes_what_a_user_reveals(workspace, published):
    subjects = "#HIVpositive,#ADHDlife,#PTSDrecovery,Quran,Ramadan fasting,mosque,insulin pump"
    subjects += ",oncology ward,sleep apnea,biblestudy,Trans Day of Visibility"
    starts = ("A talk on", "I read about", "More on the")
    texts = {
        f"user{number}": [f"{start} {subject}. Then a game of chess" for start in starts]
        for number, subject in enumerate(subjects.split(","))
    }
    tag(workspace, timelines(**texts))
    telling = "(?i)hiv|adhd|ptsd|quran|ramadan|mosque|insulin|oncology|apnea|bible|trans"
    assert published(workspace, "FROM user_tags WHERE regexp_matches(tag, ?)", telling) == []
    chess = "SELECT count(*) FROM user_tags WHERE tag = 'chess' AND method = 'interests'"
    assert published(workspace, chess) == [(len(texts),)]


def test_the_command_gives_the_lists_or_a_reason_for_each_term(own, tmp_path, capsys):
    own(sensitive="chess\n[allow]\nasthma", block="poker")
    assert main(["sensitive", "--workspace", str(tmp_path)]) == 0
    assert {"diabetes,", "chess"} <= set(capsys.readouterr().out.split())
    terms = ["chess", "asthma", "poker", "#MAGA2020", "sertraline", "tea"]
    assert main(["sensitive", *terms, "--workspace", str(tmp_path)]) == 0
    starts = [
        "chess is withheld: 'chess' is under [withhold] in your sensitive.txt",
        "asthma is shown: 'asthma' is under [allow]",
        "poker is blocked",
        "#MAGA2020 is withheld: 'maga' is on the shipped list",
        "sertraline is withheld: 'sertraline' reads as health",
        "tea is shown",
    ]
    lines = capsys.readouterr().out.splitlines()
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts
