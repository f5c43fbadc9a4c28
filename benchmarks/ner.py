"""The recogniser's accuracy and speed: python -m benchmarks.ner DATA [PART…] [--encoder NAME]

Models are trained as `fieldmarks ner train` trains them, so a part of the labels is held out.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl
import torch

from fieldmarks.tasks.crowd.agreement import score_workers
from fieldmarks.tasks.crowd.consensus import aggregate
from fieldmarks.tasks.crowd.graph import WorkerGraph
from fieldmarks.tasks.ner.corpus import Corpus
from fieldmarks.tasks.ner.extraction import extract
from fieldmarks.tasks.ner.promotion import evaluate
from fieldmarks.tasks.ner.store import load_model
from fieldmarks.tasks.ner.training import train
from fieldmarks.tasks.ner.versions import SHIPPED_FOLDER
from fieldmarks.tasks.spans.conll import read_labelled
from fieldmarks.tasks.spans.scoring import f1, score_labels
from fieldmarks.tasks.spans.spans import Sentence, labels_in
from fieldmarks.tasks.spans.tokens import tokenise
from training.ner_shipped import TESTS, harmonised

from .crowd_data import rodrigues
from .ner_peer import CrfSuite

CORPORA = {
    "tweebank": ("tweebank-ner/train.bio", "tweebank-ner/test.bio"),
    "wnut": ("wnut17/wnut17train.conll", "wnut17/emerging.test.annotated"),
    "btc": ("btc/btc.train", "btc/btc.test"),
}
PARTS = [*CORPORA, "rodrigues", "shipped", "speed"]


def report(name: str, corpus: Corpus, test: list[Sentence], encoder: str | None) -> None:
    started = time.process_time()
    model = train(corpus.split()[0].examples, corpus.labels, encoder=encoder)
    trained = time.process_time()
    _, precision, recall, score, _ = evaluate(model, test)[-1]
    print(
        f"{name:<24} {encoder or 'default':<24} P {precision:.1f}  R {recall:.1f}  F1 {score:.1f}  "
        f"trained in {trained - started:.0f} CPU s, "
        f"{len(test) / (time.process_time() - trained):,.0f} sentences a CPU s",
        flush=True,
    )


def report_peer(name: str, sentences: list[Sentence], test: list[Sentence]) -> None:
    found = CrfSuite(sentences).predict([sentence.tokens for sentence in test])
    print(f"{name:<24} {'CRFsuite':<24} F1 {f1((x.spans for x in test), found):.1f}", flush=True)


def report_crowd(data: Path, encoder: str | None) -> None:
    crowd, _ = rodrigues(data)
    test = read_labelled(data / "crowd/rodrigues/unseen-test.conll")
    scores = score_workers(WorkerGraph.of(crowd))
    report("rodrigues, consensus", aggregate(crowd, scores).corpus(), test, encoder)
    if not encoder:
        majority = aggregate(crowd, scores, "majority").corpus().answers
        report("rodrigues, majority", Corpus.of(majority), test, None)
        report_peer("rodrigues, majority", majority, test)


def report_shipped(data: Path) -> None:
    """Precision, recall and F1 on the labels that each corpus has: it can't judge any other."""
    model = load_model(SHIPPED_FOLDER)
    for name, file in TESTS.items():
        tokens, gold = zip(*harmonised(data / "ner" / file), strict=True)
        labels = labels_in(gold)
        judged = ([x for x in spans if x.label in labels] for spans in model.predict(tokens))
        scores = score_labels(gold, judged)
        print(name, *(f"{x.label} {x.precision:.1f}/{x.recall:.1f}/{x.f1:.1f}" for x in scores))


def race(name: str, count: int, runs: dict[str, Callable[[], object]]) -> None:
    """The best of three runs each, taking turns."""
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(3):
        for side, run in runs.items():
            started = time.process_time()
            run()
            best[side] = min(best[side], time.process_time() - started)
    speeds = (f"{side} {count / seconds:,.0f}" for side, seconds in best.items())
    print(f"{name}, tweets a CPU s:", *speeds, sep="  ", flush=True)


def report_speed(data: Path) -> None:
    model = load_model(SHIPPED_FOLDER)
    training, test = (read_labelled(data / "ner" / file) for file in CORPORA["tweebank"])
    peers = {"CRFsuite": CrfSuite(training), "lean CRFsuite": CrfSuite(training, lean=True)}
    texts = pl.read_parquet(data / "timelines/posts.parquet")["text"].head(20_000).to_list()
    tokens = [sentence.tokens for sentence in test]

    def from_text(peer: CrfSuite) -> object:
        return peer.predict([tokenise(text) for text in texts])

    theirs = {name: partial(from_text, peer) for name, peer in peers.items()}
    race("Timelines", len(texts), {"ours": partial(extract, model, texts), **theirs})
    race(
        "Tweebank test",
        len(tokens),
        {name: partial(x.predict, tokens) for name, x in {"ours": model, **peers}.items()},
    )


def main(data: Path, parts: list[str], encoder: str | None) -> None:
    torch.set_num_threads(1)
    for part in parts or PARTS:
        if part == "speed":
            report_speed(data)
        elif part == "shipped":
            report_shipped(data)
        elif part == "rodrigues":
            report_crowd(data, encoder)
        else:
            training, test = (read_labelled(data / "ner" / file) for file in CORPORA[part])
            report(part, Corpus.of(training), test, encoder)
            if not encoder:
                report_peer(part, training, test)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--encoder")
    main(**vars(parser.parse_args()))
