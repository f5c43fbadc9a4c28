"""Consensus and worker scores on Rodrigues' crowd: python -m benchmarks.crowd DATA [--encoder NAME]

Every method sees all 6,056 sentences and no gold, and is scored on gold sentences 1,001 to 2,800.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from typing import get_args

import pandas as pd
import torch
from crowdkit.aggregation import DawidSkene, MajorityVote
from scipy.stats import spearmanr

from fieldmarks.tasks.crowd.agreement import score_workers
from fieldmarks.tasks.crowd.consensus import aggregate
from fieldmarks.tasks.crowd.graph import WorkerGraph
from fieldmarks.tasks.crowd.records import Crowd, Method, Scoring
from fieldmarks.tasks.spans.scoring import f1
from fieldmarks.tasks.spans.spans import Sentence, Span, spans_of, tags_of

from .crowd_data import REPORTED, rodrigues, thinned, with_idlers


def peer(crowd: Crowd, model: DawidSkene | MajorityVote) -> list[list[Span]]:
    """crowd-kit's answer, with each token as a task."""
    votes = [
        (f"{item} {position}", worker, tag)
        for item, worker, spans in crowd.answers
        for position, tag in enumerate(tags_of(spans, len(crowd.tokens[item])))
    ]
    tags = model.fit_predict(pd.DataFrame(votes, columns=["task", "worker", "label"])).to_dict()
    return [
        spans_of(tags.get(f"{item} {i}", "O") for i in range(len(tokens)))
        for item, tokens in crowd.tokens.items()
    ]


def ours(
    crowd: Crowd, method: Method, scoring: Scoring = "trust", encoder: str | None = None
) -> list[list[Span]]:
    return aggregate(
        crowd, score_workers(WorkerGraph.of(crowd), scoring), method, encoder=encoder
    ).spans()


def report_consensus(name: str, crowd: Crowd, gold: list[Sentence], encoder: str | None) -> None:
    methods = {
        "crowd-kit majority": lambda: peer(crowd, MajorityVote()),
        "crowd-kit Dawid-Skene": lambda: peer(crowd, DawidSkene(n_iter=100)),
        "majority": lambda: ours(crowd, "majority"),
        "weighted, WORKER-AGREE": lambda: ours(crowd, "weighted", "worker-agree"),
        "weighted": lambda: ours(crowd, "weighted"),
        "sequence": lambda: ours(crowd, "sequence"),
        "full": lambda: ours(crowd, "full"),
    }
    if encoder:
        methods = {f"full, {encoder}": lambda: ours(crowd, "full", encoder=encoder)}
    for method, run in methods.items():
        started = time.process_time()
        score = f1((sentence.spans for sentence in gold[REPORTED]), run()[REPORTED])
        print(
            f"{name:<18} {method:<30} F1 {score:.1f}  {time.process_time() - started:.0f} CPU s",
            flush=True,
        )


def report_scores(crowd: Crowd, gold: list[Sentence]) -> None:
    """Rank correlation with each worker's true F1 on the reported sentences."""
    truth = dict(zip(list(crowd.tokens)[REPORTED], gold[REPORTED], strict=True))
    compared = defaultdict(list)
    for item, worker, spans in crowd.only(set(truth)).answers:
        compared[worker].append((truth[item].spans, spans))
    true_f1 = {worker: f1(*zip(*pairs, strict=True)) for worker, pairs in compared.items()}
    for seen, part in ("the same sentences", crowd.only(set(truth))), ("all sentences", crowd):
        graph = WorkerGraph.of(part)
        for scoring in get_args(Scoring):
            started = time.process_time()
            scores = score_workers(graph, scoring)
            took = 1000 * (time.process_time() - started)
            rho = spearmanr([scores[x].agreement for x in true_f1], list(true_f1.values()))[0]
            print(
                f"{scoring:<20} from {seen:<19} Spearman {rho:.3f}, "
                f"{len(true_f1)} workers, {took:.0f} ms"
            )


def main(data: Path, encoder: str | None) -> None:
    torch.set_num_threads(1)
    crowd, gold = rodrigues(data)
    report_consensus("all workers", crowd, gold, encoder)
    if not encoder:
        report_scores(crowd, gold)
        report_consensus("five idlers added", with_idlers(crowd, 5), gold, None)
        report_consensus("two an item", thinned(crowd, 2), gold, None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", help="measure only the consensus with this encoder")
    main(**vars(parser.parse_args()))
