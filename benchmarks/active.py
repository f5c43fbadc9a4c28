"""Chosen tweets against random ones, on BTC: python -m benchmarks.active DATA [--tuning]

Twenty simulated workers label BTC's training tweets: two a tweet, and a third if those differ.
Consensus, training and selection are the loop's own, with the default rules. The loop runs until
it has used 60% of the tokens of 3,000 random tweets. The shipped model, which has seen BTC, is
not used. As in the page's guidelines, mentions are not entities.
"""

import argparse
import random
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from fieldmarks.tasks.annotation.rules import Rules
from fieldmarks.tasks.annotation.selection import choose
from fieldmarks.tasks.crowd.agreement import score_workers
from fieldmarks.tasks.crowd.consensus import aggregate
from fieldmarks.tasks.crowd.graph import WorkerGraph
from fieldmarks.tasks.crowd.records import Answer, Crowd
from fieldmarks.tasks.ner.promotion import evaluate
from fieldmarks.tasks.ner.recogniser import Recogniser
from fieldmarks.tasks.ner.training import train
from fieldmarks.tasks.spans.spans import Sentence, labels_in
from training.ner_shipped import harmonised

from .annotation_workers import Honest

RANDOM_TWEETS, SHARE, WORKERS = 3000, 0.6, 20
ROUND = Rules.model_fields["round_size"].default


class Point(NamedTuple):
    tweets: int
    tokens: int
    tokens_read: int  # counting each worker's reading
    f1: float


class Trial:
    """One crowd, whose answer to a tweet is the same however the tweet was chosen."""

    def __init__(self, pool: list[Sentence], test: list[Sentence], seed: int) -> None:
        rng, labels = random.Random(seed), labels_in(x.spans for x in pool)
        workers = [Honest.drawn(labels, rng) for _ in range(WORKERS)]
        self.pool, self.test, self.seed = rng.sample(pool, len(pool)), test, seed
        self.answers = []
        for item, truth in enumerate(self.pool):
            asked = rng.sample(range(WORKERS), 3)
            three = [Answer(str(item), str(n), workers[n](truth)) for n in asked]
            self.answers.append(three[:2] if three[0].spans == three[1].spans else three)

    def learn(self, chosen: list[int]) -> tuple[Recogniser, Point]:
        tokens = {str(item): self.pool[item].tokens for item in chosen}
        crowd = Crowd(tokens, [answer for item in chosen for answer in self.answers[item]])
        corpus, _ = aggregate(crowd, score_workers(WorkerGraph.of(crowd))).corpus().split()
        model = train(corpus.examples, corpus.labels, seed=self.seed)
        read = sum(len(tokens[answer.item_id]) for answer in crowd.answers)
        score = evaluate(model, self.test)[-1].f1
        return model, Point(len(chosen), sum(map(len, tokens.values())), read, score)

    def loop(self, most_tokens: float) -> list[Point]:
        chosen: list[int] = []
        model, points = None, []
        while True:
            rest = sorted(set(range(len(self.pool))) - set(chosen))
            tweets = [self.pool[item].tokens for item in rest]
            known = (self.pool[item].tokens for item in chosen)
            marginals = model.marginals(tweets) if model else None
            wanted = chosen + [rest[n] for n in choose(tweets, marginals, known, ROUND)]
            costs = accumulate(len(self.pool[item].tokens) for item in wanted)
            chosen = wanted[: sum(cost <= most_tokens for cost in costs)]
            model, point = self.learn(chosen)
            points.append(point)
            if chosen != wanted:
                return points


def show(title: str, point: Point, baseline: Point) -> None:
    share, read = point.tokens / baseline.tokens, point.tokens_read / baseline.tokens_read
    print(
        f"{title:<16} {point.tweets:>6,.0f} tweets  {point.tokens:>7,.0f} tokens "
        f"({share:.0%}; read {read:.0%})  F1 {point.f1:.1f}",
        flush=True,
    )


def mean(points: list[Point]) -> Point:
    return Point(*np.mean(points, 0).tolist())


def main(data: Path, tuning: bool, seeds: int) -> None:
    torch.set_num_threads(1)
    pool = harmonised(data / "ner/btc/btc.train")
    test = harmonised(data / "ner/btc" / ("btc.dev" if tuning else "btc.test"))
    baselines, curves = [], []
    for seed in range(seeds):
        trial = Trial(pool, test, seed)
        baselines.append(baseline := trial.learn(list(range(RANDOM_TWEETS)))[1])
        curves.append(trial.loop(SHARE * baseline.tokens))
        show(f"seed {seed}, random", baseline, baseline)
        show(f"seed {seed}, chosen", curves[-1][-1], baseline)
    show("mean, random", mean(baselines), mean(baselines))
    for number, points in enumerate(zip(*(curve[:-1] for curve in curves), strict=False), 1):
        show(f"mean, round {number}", mean(list(points)), mean(baselines))
    show("mean, at the end", mean([curve[-1] for curve in curves]), mean(baselines))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="score on BTC's development part")
    parser.add_argument("--seeds", type=int, default=3)
    main(**vars(parser.parse_args()))
