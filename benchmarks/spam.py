"""How soon spammers are paused, and who else is: python -m benchmarks.spam DATA [--tuning]

Everyone works through the real store, queue and referee, with the default rules. Spammers are
simulated, and are a quarter of the crowd. Rodrigues' workers are real: each is given only
sentences that they answered, and gives that answer. W-NUT's workers are simulated.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fieldmarks.tasks.annotation import hits, items, workers
from fieldmarks.tasks.annotation.referee import Referee
from fieldmarks.tasks.annotation.rules import Label, Rules
from fieldmarks.tasks.annotation.store import Store, open_store
from fieldmarks.tasks.spans.conll import read_labelled
from fieldmarks.tasks.spans.scoring import f1
from fieldmarks.tasks.spans.spans import Sentence, Span, labels_in
from fieldmarks.tasks.spans.tokens import locate
from fieldmarks.tasks.workspace import Workspace

from .annotation_workers import SPAMMERS, Honest
from .crowd_data import REPORTED, rodrigues

GOLD_SHARE, WITHIN, MOST_HITS = 0.15, 5, 20
Answers = dict[str, dict[int, list[Span]]]  # by worker, then by sentence
Crowd = Callable[[random.Random], Answers]


class Fate(NamedTuple):
    kind: str  # of spammer; or `better` or `worse`, the halves of the honest by their true F1
    hits: int
    paused: bool


def fill(store: Store, rules: Rules, truth: list[Sentence], gold: list[int]) -> None:
    """Sentence i becomes item i + 1, with its own tokens."""
    items.apply_rules(store, rules)
    with store.writing():
        for number, (tokens, _) in enumerate(truth):
            text = " ".join(tokens)
            items.add_item(store, str(number), items.Tweet(None, text), locate(text, tokens))
        store.recount(range(1, len(truth) + 1))
    for number in gold:
        items.set_known(store, rules, number + 1, truth[number].spans)


def enrol(store: Store, name: str, unanswered: set[int]) -> int:
    """Add a worker, as having seen the sentences that we have no answer of theirs to."""
    worker = workers.invite(store, name)["worker"]
    with store.writing():
        hit = store.run("INSERT INTO hits VALUES (NULL, $w, 'submitted', 0)", w=worker).lastrowid
        rows = [(number + 1, worker, hit) for number in unanswered]
        store.db.executemany("INSERT INTO slots VALUES (?, ?, ?, 0)", rows)
    return worker


def work(store: Store, rules: Rules, answers: Answers, size: int, rng: random.Random) -> None:
    """Workers take turns at random, so some are far ahead of others."""
    everything, referee = set(range(size)), Referee(store, rules)
    numbers = {name: enrol(store, name, everything - set(given)) for name, given in answers.items()}
    turns = [name for name in answers for _ in range(MOST_HITS)]
    for name in rng.sample(turns, len(turns)):
        if hit := hits.next_hit(store, rules, numbers[name]):
            given = {
                x["position"]: answers[name][x["item"] - 1] for x in hits.hit_items(store, hit)
            }
            hits.submit(store, rules, numbers[name], hit, given)
            referee.review()


def trial(truth: list[Sentence], crowd: Crowd, with_gold: bool, seed: int) -> list[Fate]:
    rng, labels = random.Random(seed), labels_in(x.spans for x in truth)
    answers = crowd(rng)
    skill = {name: f1((truth[i].spans for i in x), x.values()) for name, x in answers.items()}
    kinds = {
        name: "better" if x >= median(skill.values()) else "worse" for name, x in skill.items()
    }
    for kind, make in [*SPAMMERS.items()] * (len(answers) // 9):
        name, spammer = f"{kind} {len(kinds)}", make(labels, rng)
        kinds[name], answers[name] = kind, dict(enumerate(map(spammer, truth)))
    rules = Rules(labels=[Label(name=label) for label in labels])
    gold = rng.sample(range(len(truth)), int(GOLD_SHARE * len(truth) * with_gold))
    with TemporaryDirectory() as folder, open_store(Workspace(Path(folder))) as store:
        store.run("PRAGMA synchronous = OFF")
        fill(store, rules, truth, gold)
        work(store, rules, answers, len(truth), rng)
        rows = store.rows("SELECT name, hits, state FROM workers WHERE hits")
    return [Fate(kinds[name], done, state == "paused") for name, done, state in rows]


def real_crowd(data: Path, part: slice) -> tuple[list[Sentence], Crowd]:
    crowd, truth = rodrigues(data)
    numbers = {item: number for number, item in enumerate(list(crowd.tokens)[part])}
    answers: Answers = defaultdict(dict)
    for item, worker, spans in crowd.answers:
        if item in numbers:
            answers[worker][numbers[item]] = list(spans)
    return truth[part], lambda rng: dict(answers)


def simulated_crowd(truth: list[Sentence]) -> tuple[list[Sentence], Crowd]:
    labels = labels_in(x.spans for x in truth)

    def crowd(rng: random.Random) -> Answers:
        return {str(n): dict(enumerate(map(Honest.drawn(labels, rng), truth))) for n in range(27)}

    return truth, crowd


def report(title: str, fates: list[Fate]) -> None:
    def share(*kinds: str, within: int = MOST_HITS) -> str:
        paused = [x.paused and x.hits <= within for x in fates if x.kind in kinds]
        return f"{sum(paused)}/{len(paused)} ({sum(paused) / len(paused):.1%})"

    each = ", ".join(f"{kind} {share(kind, within=WITHIN)}" for kind in SPAMMERS)
    print(
        f"{title}\n  spammers paused within {WITHIN} HITs: {share(*SPAMMERS, within=WITHIN)}"
        f"\n    {each}"
        f"\n  spammers paused at all: {share(*SPAMMERS)}"
        f"\n  honest paused: {share('better', 'worse')}; of the better half {share('better')}",
        flush=True,
    )


def crowds(data: Path, tuning: bool) -> dict[str, tuple[list[Sentence], Crowd]]:
    wnut = "emerging.dev.conll" if tuning else "wnut17train.conll"
    return {
        "Rodrigues": real_crowd(data, slice(REPORTED.start) if tuning else REPORTED),
        "W-NUT": simulated_crowd(read_labelled(data / "ner/wnut17" / wnut)),
    }


def main(data: Path, tuning: bool, seeds: int) -> None:
    for name, (truth, crowd) in crowds(data, tuning).items():
        empty = sum(not x.spans for x in truth) / len(truth)
        for with_gold in (True, False):
            fates = [x for seed in range(seeds) for x in trial(truth, crowd, with_gold, seed)]
            report(f"{name} ({empty:.0%} without entities), gold: {with_gold}", fates)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the parts that were tuned on")
    parser.add_argument("--seeds", type=int, default=10)
    main(**vars(parser.parse_args()))
