"""The peer: CRFsuite with the usual word and shape features, written in Python."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

from fieldmarks.tasks.spans.spans import Sentence, Span, spans_of, tags_of


def lean_features(tokens: Sequence[str]) -> list[list[str]]:
    """Plain strings and no shapes: less accurate, and about as fast as Python features get."""
    rows = []
    for position, word in enumerate(tokens):
        lower = word.lower()
        row = ["bias", f"w={lower}", f"p3={lower[:3]}", f"s3={lower[-3:]}", f"s2={lower[-2:]}"]
        row += [f"title={word.istitle()}", f"upper={word.isupper()}", f"digit={word.isdigit()}"]
        row += [f"mark={word[:1]}"] if re.match("[@#]", word) else []
        for offset in -1, 1:
            near = tokens[position + offset] if 0 <= position + offset < len(tokens) else ""
            row += [
                f"{offset}w={near.lower()}",
                f"{offset}title={near.istitle()}",
                f"{offset}upper={near.isupper()}",
            ]
        rows.append(row)
    return rows


def ordinary_features(tokens: Sequence[str]) -> list[dict[str, str | bool]]:
    """A dictionary per token, as CRFsuite is usually fed: affixes, shapes and neighbours."""
    rows, shapes = [], [shape(word) for word in tokens]
    for position, word in enumerate(tokens):
        lower = word.lower()
        row: dict[str, str | bool] = {
            "bias": True,
            "mention": word[:1] == "@",
            "tag": word[:1] == "#",
        }
        row |= {"p2": lower[:2], "p3": lower[:3], "s2": lower[-2:], "s3": lower[-3:]}
        for offset in -1, 0, 1:
            near = tokens[position + offset] if 0 <= position + offset < len(tokens) else ""
            row |= {
                f"{offset}word": near.lower(),
                f"{offset}shape": shapes[position + offset] if near else "",
            }
            row |= {f"{offset}title": near.istitle(), f"{offset}upper": near.isupper()}
        rows.append(row)
    return rows


def shape(word: str) -> str:
    return re.sub(r"\d+", "0", re.sub("[a-z]+", "x", re.sub("[A-Z]+", "X", word)))


class CrfSuite:
    def __init__(self, sentences: Sequence[Sentence], *, lean: bool = False) -> None:
        self.features = lean_features if lean else ordinary_features
        settings = {"c1": 0.1, "c2": 0.01, "max_iterations": 60}
        trainer = pycrfsuite.Trainer(params=settings, verbose=False)
        for tokens, spans in sentences:
            trainer.append(self.features(tokens), tags_of(spans, len(tokens)))
        self.tagger = pycrfsuite.Tagger()
        with TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "model")))
            self.tagger.open(path)

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[Span]]:
        return [spans_of(self.tagger.tag(self.features(tokens))) for tokens in sentences]
