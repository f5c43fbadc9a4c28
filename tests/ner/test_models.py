"""Stored models, and the flows and commands that use them."""

import json
import pickle
import random
import shutil

import pytest

from fieldmarks.app.cli import build_app
from fieldmarks.flows.extract_entities import extract_entities
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.train_recogniser import train_recogniser
from fieldmarks.flows.use_recogniser import use_recogniser
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.db.connection import transaction
from fieldmarks.tasks.ner import versions
from fieldmarks.tasks.ner.corpus import Corpus, gather
from fieldmarks.tasks.ner.encoder import load_encoder
from fieldmarks.tasks.ner.store import load_model
from fieldmarks.tasks.spans.conll import (
    format_conll,
    format_like,
    parse_conll,
    read_conll,
    read_labelled,
)
from fieldmarks.tasks.spans.spans import Sentence, Span
from tests.corpus import EXAMPLES
from tests.crowd.simulated import at_random, sentences


def own_labels(labelled):
    return [
        Sentence(x.tokens, [s._replace(label=f"my-{s.label}") for s in x.spans]) for x in labelled
    ]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(versions.SHIPPED_FOLDER, tmp_path / "model")


def test_a_worse_model_is_kept_but_not_used_unasked(cli, workspace, tmp_path):
    rng, good, bad = random.Random(0), tmp_path / "good.conll", tmp_path / "bad.conll"
    good.write_text(format_conll(own_labels(sentences(200))))
    bad.write_text(
        format_conll(
            own_labels(Sentence(x.tokens, at_random(x.tokens, rng)) for x in sentences(60, 1))
        )
    )
    cli("ner", "train", good, "--epochs", 20)
    assert (
        "Model 1 stays in use"
        in train_recogniser([bad], epochs=20, workspace=workspace.root).notes[-1]
    )
    assert versions.current_name(workspace) == "1"
    card = versions.read_card(workspace.models / "1")
    assert (card["data"][0]["file"], card["settings"]["epochs"]) == (str(good), 20)
    assert cli("ner", "evaluate").stdout.split()[-2] == f"{card['scores'][-1]['f1']:.1f}"
    use_recogniser("2", workspace.root)
    assert "in use" in cli("ner", "models").stdout.splitlines()[-1]
    train_recogniser([bad], epochs=1, force=True, workspace=workspace.root)
    assert versions.current_name(workspace) == "3"


def test_predict_and_evaluate_work_before_any_training(cli, tmp_path):
    path, out = tmp_path / "in.conll", tmp_path / "out.conll"
    path.write_bytes(b"-DOCSTART- -X- O\r\n\r\nback RB O\r\nin IN O\r\nLondon NNP B-LOC\r\n")
    cli("ner", "predict", path, "--out", out)
    assert out.read_text() == "-DOCSTART- O\n\nback O\nin O\nLondon B-LOC\n\n"
    scored = cli("ner", "evaluate", path)
    assert scored.stdout.split()[-5:] == ["(all)", *["100.0"] * 3, "1"]
    assert "Model shipped, on in.conll" in scored.stderr


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ('#\n,\n"\nword\n\ntext\n', [["#", ",", '"', "word"], ["text"]]),
        ("a\tO\n\tO\nNew York\tB-LOC\n\t\n#\tO", [["a", "", "New York"], ["#"]]),
        ("# text = Hi Bo\n1\tHi\tO\n2\tBo\tB-PER\n", [["Hi", "Bo"]]),
        ('Word,Tag\n",",O\nBo,B-PER\n,\nHi,O\n', [[",", "Bo"], ["Hi"]]),
        ("text O\n\u00a0 O\n, O\n", [["text", "\u00a0", ","]]),
    ],
)
def test_tokens_stay_aligned_with_the_input(text, tokens):
    conll = parse_conll(text)
    assert conll.tokens == tokens
    assert parse_conll(format_like(conll, [[]] * len(tokens))).tokens == tokens


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Bo B-PER\nran\n", "line 2: it has no tag"),
        ("Bo B-PER ?\n", "crowd import"),
        ("Bo NNP\n", "not a tag"),
    ],
)
def test_a_file_without_proper_tags_is_refused(tmp_path, text, message):
    (path := tmp_path / "a.conll").write_text(text)
    with pytest.raises(UserError, match=message):
        read_labelled(path)


@pytest.mark.parametrize(
    "text", ["Stuck on the I-95 again\nso tired\noff to Paris\n", "id,text\n1,back in London\n"]
)
def test_whole_texts_are_not_mistaken_for_tokens(tmp_path, text):
    (path := tmp_path / "tweets.txt").write_text(text)
    with pytest.raises(UserError, match="ner extract"):
        read_conll(path)


@pytest.mark.parametrize("text", ["in IN\nLondon NNP\n", "in\nNew York\n", "in\n", "in\tIN\n"])
def test_tokens_without_entity_tags_are_not_mistaken_for_texts(text):
    assert not parse_conll(text).is_prose


@pytest.mark.parametrize("command", ["ner train", "ner curve", "crowd study"])
@pytest.mark.parametrize("option", ["--test", "--held-out"])
def test_the_commands_that_train_name_their_test_file_alike(command, option):
    _, bound, _ = build_app().parse_args([*command.split(), option, "a.conll"])
    assert bound.arguments["test"].name == "a.conll"


def test_a_test_file_that_repeats_the_training_data_is_pointed_out(tmp_path):
    (path := tmp_path / "a.conll").write_text(format_conll(sentences(100)))
    assert "100 of 100" in gather([path], None, test=path).warnings()[0]
    assert gather([path], None).warnings() == []


def test_a_missing_encoder_folder_is_not_taken_for_a_hub_name(tmp_path):
    with pytest.raises(UserError, match="no folder"):
        load_encoder(str(tmp_path / "missing"))


def test_joining_corpora_keeps_each_tag():
    joined = Corpus.of([Sentence(["x"], [Span(0, 1, "Z")])]) + Corpus.of(
        [Sentence(["y"], [Span(0, 1, "A")])]
    )
    assert joined.labels == ["A", "Z"]
    assert [example.evidence.argmax() for example in joined.examples] == [3, 1]


def test_loading_runs_no_code_from_the_file(copy, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").mkdir, ()

    (copy / versions.WEIGHTS).write_bytes(pickle.dumps(Trap()))
    with pytest.raises(UserError, match="damaged"):
        load_model(copy)
    assert not (tmp_path / "ran").exists()


def test_a_model_in_another_format_is_refused(copy):
    (copy / versions.CARD).write_text(json.dumps({"format": versions.FORMAT + 1, "labels": []}))
    with pytest.raises(UserError, match="has format"):
        load_model(copy)


def test_extraction_reads_only_what_is_new(prefect_server, workspace, tmp_path, published):
    def read():
        return extract_entities(workspace.root).counts["tweets read"]

    path = tmp_path / "tweets.csv"
    path.write_text(
        "id,author,text\n1,ada,🚲🚲 back in London &amp; happy\n"
        "2,ada,so tired\n3,ada,off to Paris\n"
    )
    import_tweets([path], workspace=workspace.root)
    assert (read(), read()) == (3, 0)
    with transaction(workspace) as db:
        db.execute("UPDATE tweets SET text = 'so tired of Chicago' WHERE tweet_id = '2'")
        db.execute("DELETE FROM tweets WHERE tweet_id = '3'")
    assert read() == 1
    cut = (
        "SELECT e.text, t.text[start_char + 1 : end_char] "
        "FROM entities e LEFT JOIN tweets t USING (tweet_id) ORDER BY 1"
    )
    assert published(workspace, cut) == [("Chicago", "Chicago"), ("London", "London")]
    shutil.copytree(versions.SHIPPED_FOLDER, workspace.models / "1")
    versions.make_current(workspace, "1")
    assert read() == 2
    assert published(workspace, "SELECT model FROM entities") == [("1",), ("1",)]


def test_extraction_in_several_processes_finds_the_same(prefect_server, workspace, published):
    import_tweets([EXAMPLES], workspace=workspace.root)
    found = []
    for shards in (1, 3):
        (workspace.root / "settings.toml").write_text(f"shards = {shards}")
        with transaction(workspace) as db:
            db.execute("DELETE FROM internal.extracted")
        assert extract_entities(workspace.root).counts["tweets read"] == 102
        found.append(published(workspace, "SELECT * EXCLUDE confidence FROM entities ORDER BY ALL"))
    assert found[0] == found[1] != []
