import random
from pathlib import Path

import polars as pl
import pytest
import torch

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.text import devices, quantised
from fieldmarks.tasks.text.candidates import tag_candidates
from fieldmarks.tasks.text.clean import clean
from fieldmarks.tasks.text.lists import DATA
from fieldmarks.tasks.text.slang import load_slang
from fieldmarks.tasks.text.stanza_model import stanza_pipeline
from fieldmarks.tasks.text.tagger import load_tagger

EXAMPLES = Path(__file__).parents[2] / "examples/tweets.csv"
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


def stanzas_tags(sentences):
    document = stanza_pipeline(MODEL)(sentences)
    return [[word.upos for word in sentence.words] for sentence in document.sentences]


def test_batched_tags_are_those_of_stanzas_pipeline_but_for_rounding(sentences):
    """Shuffled words make many more near ties than real tweets do."""
    same = (
        load_tagger().tag(pl.Series(sentences)).explode()
        == pl.Series(stanzas_tags(sentences)).explode()
    )
    assert same.head(sum(map(len, sentences[:-200]))).mean() >= 0.998
    assert same.mean() >= 0.995


def test_a_words_numbers_do_not_depend_on_its_batch_or_the_processor(sentences, monkeypatch):
    words = sorted({word for sentence in sentences for word in sentence})
    tagger = load_tagger()
    together, tags = tagger.compact.word_tables(words), tagger.tag(pl.Series(sentences))
    monkeypatch.setattr(quantised, "HAS_INTEGER_UNITS", False)
    for index in random.Random(0).sample(range(len(words)), 40):
        alone = tagger.compact.word_tables([words[index]])
        assert all(one[0].equal(many[index]) for one, many in zip(alone, together, strict=True))
    assert tagger.tag(pl.Series(sentences[::-1])).reverse().equals(tags)


def test_another_stanza_model_is_chosen_by_its_path(sentences):
    first, second = stanzas_tags(sentences[:2])
    batch = pl.Series([sentences[0], [], sentences[1]])
    assert load_tagger(MODEL).tag(batch).to_list() == [first, [], second]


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


def test_a_setting_runs_the_shipped_model_through_stanzas_pipeline(sentences):
    tags = load_tagger("compact-pipeline").tag(pl.Series(sentences[:20]))
    assert tags.to_list() == stanzas_tags(sentences[:20])


def test_torch_still_has_the_integer_product():
    assert quantised.INTEGER_PRODUCT, "torch has dropped _int_mm: tagging is right, but slower"
    left = torch.randint(-127, 128, (40, 64), generator=torch.manual_seed(0)).to(torch.int8)
    right = left.T.contiguous()
    assert quantised.INTEGER_PRODUCT(left, right).equal(left.int() @ right.int())


def test_without_it_the_tags_are_the_same(sentences, monkeypatch):
    tags = load_tagger().tag(pl.Series(sentences))
    monkeypatch.setattr(quantised, "INTEGER_PRODUCT", None)
    assert load_tagger().tag(pl.Series(sentences)).equals(tags)


def test_a_gpu_that_cannot_compute_is_passed_over(monkeypatch):
    def too_old(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", too_old)
    assert devices.choose_device("auto") == "cpu"
    with pytest.raises(UserError, match="no GPU"):
        devices.choose_device("cuda")


def test_a_model_in_torchs_old_format_gets_advice(tmp_path):
    torch.save(torch.load(MODEL), old := tmp_path / "old.pt", _use_new_zipfile_serialization=False)
    (tmp_path / "vectors.pt").symlink_to(DATA / "vectors.pt")
    with pytest.raises(UserError, match="how to convert"):
        load_tagger(str(old)).tag(pl.Series([["bike"]]))
