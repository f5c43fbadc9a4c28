"""One answer for each item, from all its workers' answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..ner.corpus import Corpus, Example
from ..spans.lattice import Entity, Lattice
from ..spans.spans import Floats, Sentence, Span, TagSet
from .agreement import WorkerScore
from .error_model import ErrorModel
from .records import Crowd, Method
from .votes import Votes

READER_EFFORT = 0.5  # little enough that it learns what the labels share, not their slips
READER_WEIGHT = 1.2
# The share of each tag's base rate that is always left to it, so that workers can overrule the
# recogniser. A fixed floor would swamp rare labels.
READER_DOUBT = 0.01
# Log-odds for entities. EM can't see the ones that all of an item's workers missed.
ENTITY_BONUS = 1.0


@dataclass(frozen=True)
class Consensus:
    crowd: Crowd
    tags: TagSet
    probabilities: Floats  # per token of all items, and tag
    weights: Floats  # per item: how much it should count in training

    @property
    def lattice(self) -> Lattice:
        return Lattice([len(tokens) for tokens in self.crowd.tokens.values()])

    def entities(self) -> list[list[Entity]]:
        return self.lattice.entities(self.probabilities, self.tags)

    def spans(self) -> list[list[Span]]:
        return [[entity.span for entity in found] for found in self.entities()]

    def sentences(self) -> list[Sentence]:
        return list(map(Sentence, self.crowd.tokens.values(), self.spans(), strict=True))

    def corpus(self) -> Corpus:
        """The items to train on: all but those that nobody, or only a spammer, answered."""
        by_item = self.lattice.split(self.probabilities)
        examples = list(
            map(Example, self.crowd.tokens.values(), by_item, self.weights.tolist(), strict=True)
        )
        return Corpus(self.tags.labels, examples, self.sentences()).pick(
            np.flatnonzero(self.weights).tolist()
        )


def item_weights(votes: Votes) -> Floats:
    """The chance that one of an item's workers is right, if each is as often as their score."""
    right = np.array([worker.weight * worker.voice for worker in votes.workers]).clip(0, 0.999)
    all_wrong = np.bincount(
        votes.answer_item, np.log1p(-right)[votes.answer_worker], len(votes.lattice.lengths)
    )
    return 1 - np.exp(all_wrong)


def gold_evidence(crowd: Crowd, votes: Votes) -> Floats:
    """0 for a tag that gold allows, -inf for one that it rules out."""
    known = np.zeros((votes.size, len(votes.tags)))
    for item, rows in zip(crowd.tokens, votes.lattice.split(known), strict=True):
        if item in crowd.gold:
            rows[:] = -np.inf
            rows[np.arange(len(rows)), votes.tags.numbers(crowd.gold[item], len(rows))] = 0
    return known


def aggregate(
    crowd: Crowd,
    scores: Mapping[str, WorkerScore],
    method: Method = "full",
    *,
    encoder: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Consensus:
    """Each method builds on the one before: majority, weighted, sequence, full.

    Gold answers stand as they are, whatever the workers said.
    """
    votes = Votes(crowd, scores)
    known, is_gold = gold_evidence(crowd, votes), [item in crowd.gold for item in crowd.tokens]
    say, weights = np.array([x.weight**2 * x.voice for x in votes.workers]), item_weights(votes)
    if method == "majority":
        say, weights = (
            np.ones(len(say)),
            np.isin(np.arange(len(weights)), votes.answer_item).astype(float),
        )
    weights = np.where(is_gold, 1.0, weights)
    truth = np.where(
        np.repeat(is_gold, votes.lattice.lengths)[:, None], np.exp(known), votes.shares(say)
    )
    if method in ("majority", "weighted") or not crowd.answers or not crowd.labels:
        return Consensus(crowd, votes.tags, truth, weights)
    errors = ErrorModel(votes)
    consensus = Consensus(crowd, votes.tags, errors.infer(truth, known), weights)
    for reader in [] if method == "sequence" else [None, encoder] if encoder else [None]:
        reading = read_text(consensus, reader, progress)
        truth = errors.infer(consensus.probabilities, known, reading)
        consensus = Consensus(crowd, votes.tags, truth, weights)
    return consensus


def read_text(
    consensus: Consensus, encoder: str | None, progress: Callable[[float], None]
) -> Floats:
    """The vote of a recogniser trained on the consensus so far, as log-probabilities."""
    # Imported here, so that the methods without a recogniser start without torch.
    from ..ner.training import train

    examples = consensus.corpus().examples
    model = train(
        examples, consensus.tags.labels, encoder=encoder, effort=READER_EFFORT, progress=progress
    )
    marginals = np.concatenate(model.marginals(list(consensus.crowd.tokens.values())))
    reading = READER_WEIGHT * np.log(marginals + READER_DOUBT * marginals.mean(0))
    reading[:, 1:] += ENTITY_BONUS
    return reading
