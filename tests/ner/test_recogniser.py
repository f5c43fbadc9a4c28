"""Features, training and the shipped model."""

import random

import numpy as np
import pytest

from fieldmarks.tasks.ner import features
from fieldmarks.tasks.ner.corpus import Corpus, certain
from fieldmarks.tasks.ner.extraction import extract
from fieldmarks.tasks.ner.promotion import evaluate
from fieldmarks.tasks.ner.recogniser import batches
from fieldmarks.tasks.ner.store import load_model, save_model
from fieldmarks.tasks.ner.training import in_pieces, train
from fieldmarks.tasks.ner.versions import SHIPPED_FOLDER
from fieldmarks.tasks.ner.word_tags import UPOS
from fieldmarks.tasks.spans.scoring import score_labels
from fieldmarks.tasks.spans.spans import Sentence, Span, TagSet
from fieldmarks.tasks.spans.tokens import locate, tokenise
from tests.crowd.simulated import sentences


@pytest.fixture(scope="module")
def shipped():
    return load_model(SHIPPED_FOLDER)


@pytest.mark.parametrize(("trusted", "doubted"), [("A", "B"), ("B", "A")])
def test_one_trusted_label_outweighs_four_doubted_ones(trusted, doubted):
    tags, tokens = TagSet(["A", "B"]), ["off", "to", "Gullwick"]
    heavy = certain(Sentence(tokens, [Span(2, 3, trusted)]), tags, weight=1.0)
    light = certain(Sentence(tokens, [Span(2, 3, doubted)]), tags, weight=0.05)
    model = train([heavy, *[light] * 4] * 5, tags.labels, epochs=50)
    assert model.predict([tokens]) == [[Span(2, 3, trusted)]]


def test_training_is_repeatable_and_generalises_to_new_names():
    corpus = Corpus.of(sentences(150))
    first, second = (train(corpus.examples, corpus.labels, epochs=25) for _ in range(2))
    new = [["lunch", "with", "Maria", "in", "Toronto", "today"]]
    assert first.predict(new) == [[Span(2, 3, "PER"), Span(4, 5, "LOC")]]
    assert np.array_equal(first.marginals(new), second.marginals(new))


def test_a_long_document_is_cut_between_entities():
    tags, spans = TagSet(["A"]), [Span(start, start + 6, "A") for start in range(0, 700, 7)]
    pieces = list(in_pieces(certain(Sentence(["x"] * 700, spans), tags)))
    assert sum(len(piece.tokens) for piece in pieces) == 700
    assert all(len(x.tokens) <= 150 and not x.evidence[0, tags.number["I-A"]] for x in pieces)


def test_tweets_are_not_padded_to_the_length_of_a_document():
    lengths = np.array([0, 10, 20, 30, 5000])
    assert [x.tolist() for x in batches(np.arange(5), lengths, 10_000)] == [[1, 2, 3], [4]]


def test_twitter_conventions_are_features():
    found = features.featurise([tokenise("RT @ada: #NewYork https://t.co/x1 runs")])
    flags = {
        name: [w for w, x in zip(found.words, found.dense[:, i], strict=True) if x]
        for i, name in enumerate(features.FLAGS)
    }
    assert [flags[x] for x in ("retweet", "mention", "hashtag", "link")] == [
        ["RT"],
        ["@ada"],
        ["#NewYork"],
        ["http"],
    ]
    tagged = features.featurise([["the", "Quickly", "snorkelishly"]]).dense[
        :, len(features.FLAGS) :
    ]
    assert [UPOS[i] for i in tagged[:, : len(UPOS)].argmax(1)] == ["DET", "ADV", "ADV"]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_the_shipped_model_finds_entities_whatever_the_capitals(shipped, case):
    text = case("🚲🚲 RT @ada: Barack Obama's flight to Chicago is late")
    [found] = extract(shipped, [text])
    assert [(text[span.start : span.end], span.label) for span, _ in found] == [
        (case("Barack Obama"), "PER"),
        (case("Chicago"), "LOC"),
    ]


def test_results_do_not_depend_on_the_batch(shipped):
    batch = [
        tokenise(x) for x in ("?!?!", "", "Google sells a new iPhone in Paris", "🚲", "London")
    ]
    together = shipped.marginals(batch)
    for tokens, marginals in zip(batch, together, strict=True):
        assert marginals.sum(1) == pytest.approx([1] * len(tokens))
        assert marginals == pytest.approx(shipped.marginals([tokens])[0], abs=1e-4)
    assert extract(shipped, []) == []
    assert extract(shipped, ["", " "]) == [[], []]


def test_everything_shipped_fits_in_ten_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.parent.rglob("*")) <= 10_000_000


@pytest.mark.parametrize("seed", range(5))
def test_tokens_cover_every_visible_character_once(seed):
    bits = [*"aZé9 \n'’.@#&_-\u00a0\u200d\ufe0f\u0301東🚲", "'s", "http://", "U.S.", "नमस्ते"]
    text = "".join(random.Random(seed).choices(bits, k=400))
    tokens = tokenise(text)
    assert "".join("".join(tokens).split()) == "".join(text.split())
    assert [text[start:end] for start, end in locate(text, tokens)] == tokens


def test_an_entity_is_right_only_with_its_span_and_label():
    gold = [[Span(0, 2, "PER"), Span(3, 4, "LOC")], [Span(0, 1, "PER")]]
    found = [[Span(0, 2, "PER"), Span(3, 4, "PER")], [Span(0, 2, "PER"), Span(5, 6, "PER")]]
    assert score_labels(gold, found) == [
        ("LOC", 0, 0, 0, 1),
        ("PER", 25, 50, pytest.approx(100 / 3), 2),
        ("(all)", 25, pytest.approx(100 / 3), pytest.approx(200 / 7), 3),
    ]


def test_more_labels_never_hold_out_what_was_trained_on():
    everything = sentences(9000)
    earlier, _ = Corpus.of(everything[:2000]).split()
    _, held_out = Corpus.of(everything).split()
    texts = {tuple(sentence.tokens) for sentence in held_out}
    assert len(texts) == 400
    assert not texts & {tuple(example.tokens) for example in earlier.examples}


def test_an_encoder_is_tuned_and_saved_with_the_model(tmp_path):
    transformers = pytest.importorskip("transformers")
    corpus, base = Corpus.of(sentences(100)), tmp_path / "base"
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        *sorted({t.lower() for x in corpus.answers for t in x.tokens}),
    ]
    transformers.BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(
        base
    )
    shape = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_attention_heads": 2,
        "num_hidden_layers": 1,
    }
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **shape)).save_pretrained(
        base
    )
    save_model(
        train(corpus.examples, corpus.labels, encoder=str(base), epochs=40), {}, tmp_path / "model"
    )
    base.rename(tmp_path / "gone")
    model = load_model(tmp_path / "model")
    assert evaluate(model, sentences(50, seed=1))[-1].f1 > 90
    assert model.marginals([["rain", "in", "Kyoto"] * 300])[0].shape == (900, 7)
