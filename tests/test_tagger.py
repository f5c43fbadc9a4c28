import random
from pathlib import Path

import polars as pl
import pytest

from fieldmarks.tasks.errors import UserError
from fieldmarks.tasks.text.candidates import tag_candidates
from fieldmarks.tasks.text.clean import clean
from fieldmarks.tasks.text.lists import DATA
from fieldmarks.tasks.text.slang import load_slang
from fieldmarks.tasks.text.tagger import load_tagger, stanza_pipeline

EXAMPLES = Path(__file__).parents[1] / "examples/tweets.csv"
MODEL = str(DATA / "tagger.pt")


@pytest.fixture(scope="module")
def sentences():
    tweets = pl.read_csv(EXAMPLES).with_columns(kind=pl.lit("original"))
    real = [words.split() for words in clean(tweets, load_slang())["words"]]
    rng, words = random.Random(0), [word for sentence in real for word in sentence]
    odd = [*words, "привет", "zxqj", "x" * 80]
    return real + [rng.choices(odd, k=rng.randint(1, 40)) for _ in range(200)]


def candidates(*texts):
    words = clean(pl.DataFrame({"text": texts, "kind": "original"}), load_slang())["words"]
    return [stems.split() for stems in tag_candidates(words, load_tagger())["stems"]]


def test_batched_tags_are_those_of_stanzas_pipeline(sentences):
    document = stanza_pipeline(MODEL)(sentences)
    expected = [[word.upos for word in sentence.words] for sentence in document.sentences]
    assert load_tagger().tag(pl.Series(sentences)).to_list() == expected


def test_another_stanza_model_is_chosen_by_its_path(sentences):
    batch = pl.Series([sentences[0], [], sentences[1]])
    assert load_tagger(MODEL).tag(batch).to_list() == load_tagger().tag(batch).to_list()


def test_a_model_that_is_not_there_gets_a_message():
    with pytest.raises(UserError, match="could not load the tagger 'no_such_package'"):
        load_tagger("no_such_package").tag(pl.Series([["bike"]]))


def test_punctuation_and_empty_tweets_keep_a_batch_aligned():
    assert candidates("?!?!", "", "new bike") == [[], [], ["new", "bike"]]
    assert candidates("") == [[]]


def test_code_names_are_candidates_and_years_are_not():
    found = candidates("Watching F1 in 2026", "I got a PS5", "The U-17 won at 10am on the 2nd")
    assert ["f1" in found[0], "ps5" in found[1], "u-17" in found[2]] == [True] * 3
    assert not {"2026", "10am", "2nd"} & {stem for stems in found for stem in stems}


def test_the_us_is_not_us_or_use():
    assert candidates("They flew us to the US", "The use of the U.S. flag") == [
        ["US"],
        ["us", "US", "flag"],
    ]


def test_the_model_is_small_enough_to_ship():
    assert sum(path.stat().st_size for path in DATA.glob("*.pt")) <= 10_000_000
