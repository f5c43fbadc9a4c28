import random

import polars as pl
import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.text.clean import clean
from fieldmarks.tasks.text.hashtags import split_words
from fieldmarks.tasks.text.language import ENGLISH_ABOVE, FOREIGN_BELOW
from fieldmarks.tasks.text.slang import load_slang

SLANG = load_slang()


def cleaned(*texts, kind="original", slang=SLANG):
    return clean(pl.DataFrame({"text": texts, "kind": kind}), slang)


def words(text, **options):
    return cleaned(text, **options)["words"][0].split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("expo saxophone xD", "expo saxophone"),
        ("great:D stuff :-) <3 ^_^ o_O", "great stuff"),
        ("Note:Data at 10:30", "Note : Data at 10:30"),
        ("jalapeño in Tromsø 🌶 привет", "jalapeño in Tromsø привет"),
        ("bike👨‍👩‍👧ride 🇲🇽 1️⃣ 👍🏽", "bike ride"),
        ("𝐛𝐨𝐥𝐝 cafe\u0301", "bold café"),
        ("see https://t.co/x www.example.org pic.twitter.com/ab a@example.org", "see"),
        ("nice RT @wren: ride with @tobi_t's dog and @a.bsky.social", "nice ride with dog and"),
        ("sooooo goooood coffeeeee lolllll", "so good coffee"),
        ("AAA batteries for Henry III", "AAA batteries for Henry III"),
        ("im abt to fone my BFF lol hahaha", "I 'm about to phone my best friend"),
        ("The US and IT and WHO, Plan B, R and LoL", "The US and IT and WHO , Plan B , R and LoL"),
        ("don’t C++ AT&T U.S. U-17 #Sea_Glass", "do n't C++ AT&T U.S. U-17 #Sea_Glass"),
        ("saw a sea sl…", "saw a sea"),
        ("saw a #sea_sl… https://t.co/x", "saw a"),
        ("wait… a slug", "wait . a slug"),
        ("?!?!", "?"),
        ("", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_a_repost_cut_with_three_dots_loses_its_cut_word():
    assert words("saw a sea sl...", kind="repost") == ["saw", "a", "sea"]
    assert words("saw a sea slug...") == ["saw", "a", "sea", "slug", "."]


def test_what_is_removed_leaves_a_gap():
    texts = ["bread 🍞 chess", "bread\nchess", "bread @x chess", "bread lol chess", "bread🍞chess"]
    assert set(cleaned(*texts)["words"]) == {"bread  chess"}


def test_a_tweet_is_cleaned_alike_in_any_company():
    rng = random.Random(0)
    pieces = [
        "a",
        "Bike",
        "#x1",
        "@b",
        " ",
        " ",
        "\n",
        ":)",
        "🌶",
        "'s",
        "…",
        "\t",
        "\0",
        "é",
        "ooo",
    ]
    texts = ["".join(rng.choices(pieces, k=rng.randint(0, 12))) for _ in range(60)]
    together = cleaned(*texts)
    assert together.rows() == [cleaned(text).row(0) for text in texts]
    assert not together["words"].str.contains(r"^ | $|   |[\n\t]").any()


def test_language_evidence():
    english = ["I think the weather is lovely today", "omg u r sooo funny"]
    foreign = ["Hoy he plantado tomates en la huerta", "Ik heb vandaag geen zin", "今日はいい天気"]
    assert cleaned(*english)["evidence"].min() > ENGLISH_ABOVE
    assert cleaned(*foreign)["evidence"].max() < FOREIGN_BELOW


def test_own_slang_adds_to_the_table_and_wins(tmp_path):
    path = tmp_path / "slang.txt"
    text = "[Content]\r\nvelo, bici = bicycle ; mine\r\n[separable]\r\nyeehaw\r\n[keep]\r\nuni\r\n"
    path.write_text(text, encoding="utf-8-sig")
    assert words("Velo yeehaw uni fone", slang=load_slang(path)) == ["bicycle", "uni", "phone"]


@pytest.mark.parametrize("text", ["velo = bicycle", "[content]\nvelo", "[separable]\na = b"])
def test_a_slang_mistake_names_its_line(tmp_path, text):
    (tmp_path / "slang.txt").write_text(text)
    with pytest.raises(UserError, match=rf"slang.txt, line {len(text.splitlines())}"):
        load_slang(tmp_path / "slang.txt")


@pytest.mark.parametrize(
    ("hashtag", "expected"),
    [
        ("#seaglasshunting", "sea glass hunting"),
        ("#ClimateChange", "Climate Change"),
        ("#NYCMarathon2026", "NYC Marathon 2026"),
        ("#machine_learning", "machine learning"),
        ("#HIVpositive", "HIV positive"),
        ("#PTSDrecovery", "PTSD recovery"),
        ("#ADHDart", "ADHD art"),
        ("#BBCNews", "BBC News"),
        ("#3dprinting", "3d printing"),
        ("#100daysofcode", "100 days of code"),
        ("#therapist", "therapist"),
        ("#xqzvk", "xqzvk"),
    ],
)
def test_hashtags_split(hashtag, expected):
    assert split_words(hashtag) == tuple(expected.split())
