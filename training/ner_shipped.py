"""Train the shipped recogniser: python -m training.ner_shipped DATA

It learns from the training and development parts of the Broad Twitter Corpus and W-NUT 2017,
and `benchmarks.ner` scores it. docs/recogniser-model.md describes it.
"""

import argparse
import html
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from fieldmarks.tasks.ner.corpus import Example, certain
from fieldmarks.tasks.ner.promotion import evaluate
from fieldmarks.tasks.ner.store import save_model
from fieldmarks.tasks.ner.training import train
from fieldmarks.tasks.ner.versions import SHIPPED_FOLDER
from fieldmarks.tasks.spans.conll import read_labelled
from fieldmarks.tasks.spans.spans import Sentence, Span, TagSet, spans_of, tags_of

TAGS = TagSet(["LOC", "ORG", "PER", "PRODUCT"])
RENAMED = {
    **{label: label for label in TAGS.labels},
    "person": "PER",
    "location": "LOC",
    "corporation": "ORG",
    "group": "ORG",
    "product": "PRODUCT",
}
BTC, WNUT = (
    ["btc/btc.train", "btc/btc.dev"],
    ["wnut17/wnut17train.conll", "wnut17/emerging.dev.conll"],
)
TESTS = {
    "BTC": "btc/btc.test",
    "W-NUT 2017": "wnut17/emerging.test.annotated",
    "Tweebank-NER": "tweebank-ner/test.bio",
}
SETTINGS = {"encoder": None, "epochs": 22, "seed": 0}
# Only W-NUT labels products, and few of them. Shown once, they are all but never predicted.
PRODUCT_SHOWINGS = 5


def joined(tokens: list[str], tags: list[str]) -> Iterator[tuple[str, str]]:
    """Join `@` and `#` to the word after them, as our tokeniser does. A mention is no entity."""
    mark = ""
    for token, following, tag in zip(tokens, [*tokens[1:], ""], tags, strict=True):
        if token in ("@", "#") and (following[:1].isalnum() or following[:1] == "_"):
            mark = token
        elif token.strip():
            token = mark + html.unescape(token)
            yield token, "O" if token[0] == "@" else tag
            mark = ""


def harmonised(path: Path) -> list[Sentence]:
    """A corpus in the shipped model's labels and conventions. Other labels are dropped."""
    sentences = []
    for tokens, spans in read_labelled(path):
        kept = [Span(x.start, x.end, RENAMED[x.label]) for x in spans if x.label in RENAMED]
        if pairs := list(joined(list(tokens), tags_of(kept, len(tokens)))):
            sentences.append(Sentence([x for x, _ in pairs], spans_of(tag for _, tag in pairs)))
    return sentences


def silent_on_products(sentence: Sentence) -> Example:
    """BTC has no product label, so its O doesn't rule one out."""
    example = certain(sentence, TAGS)
    for token, row in zip(sentence.tokens, example.evidence, strict=True):
        if row[0] and token[0].isalnum():
            row[[TAGS.number["B-PRODUCT"], TAGS.number["I-PRODUCT"]]] = 1
    return example


def main(data: Path) -> None:
    tests = {name: harmonised(data / "ner" / file) for name, file in TESTS.items()}
    tested = {tuple(x.tokens) for sentences in tests.values() for x in sentences}
    examples = [silent_on_products(x) for file in BTC for x in harmonised(data / "ner" / file)]
    for sentence in (x for file in WNUT for x in harmonised(data / "ner" / file)):
        has_product = any(span.label == "PRODUCT" for span in sentence.spans)
        examples += [certain(sentence, TAGS)] * (PRODUCT_SHOWINGS if has_product else 1)
    examples = [example for example in examples if tuple(example.tokens) not in tested]
    model = train(examples, TAGS.labels, **SETTINGS)
    card = {
        "trained_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "data": [{"corpus": file, "licence": "CC BY 4.0"} for file in BTC + WNUT],
        "sentences": len({tuple(example.tokens) for example in examples}),
        "held_out": TESTS["W-NUT 2017"],
        "settings": SETTINGS,
        "scores": [score._asdict() for score in evaluate(model, tests["W-NUT 2017"])],
    }
    save_model(model, card, SHIPPED_FOLDER)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
