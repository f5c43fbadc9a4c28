"""Invented sentences with known entities, and simulated workers who label them."""

import random

from fieldmarks.tasks.crowd.records import Answer, Crowd
from fieldmarks.tasks.spans.spans import Sentence, Span

NAMES = {
    "PER": ["Ada Finch", "Tomas Reyes", "Priya", "Marta Kowalski", "Owen", "Lucy Tran", "Hassan"],
    "LOC": ["Lisbon", "Glasgow", "New York", "Kyoto", "Norway", "Lake Garda", "Cardiff"],
    "ORG": ["Greenpeace", "Red Cross", "Oxfam", "NASA", "Gullwick Wheelers"],
}
FRAMES = [
    "lunch with PER in LOC",
    "PER joined ORG",
    "ORG is hiring in LOC",
    "rain in LOC",
    "no news",
]
FILLER = "so well oh today now again at last I hear , then and".split()


def sentences(count, seed=0):
    rng, made = random.Random(seed), []
    for _ in range(count):
        tokens, spans = rng.sample(FILLER, rng.randint(0, 3)), []
        for word in rng.choice(FRAMES).split():
            words = rng.choice(NAMES[word]).split() if word in NAMES else [word]
            if word in NAMES:
                spans.append(Span(len(tokens), len(tokens) + len(words), word))
            tokens += words
        made.append(Sentence(tokens + rng.sample(FILLER, 3), spans))
    return made


def mistaken(spans, error, rng):
    """Each span is missed, mislabelled or cut short, with the chance `error` in all."""
    kept = []
    for span in spans:
        draw = rng.random() / max(error, 1e-9)
        if draw >= 1:
            kept.append(span)
        elif draw > 0.8:
            kept.append(span._replace(start=span.end - 1))
        elif draw > 0.6:
            kept.append(span._replace(label=rng.choice(list(NAMES))))
    return kept


def crowd_of(truth, errors, per_item=None, seed=0, prefix=""):
    """`errors` gives each worker's error rate."""
    rng = random.Random(seed)
    answers = [
        Answer(f"{prefix}{number}", worker, mistaken(sentence.spans, errors[worker], rng))
        for number, sentence in enumerate(truth)
        for worker in rng.sample(list(errors), per_item or len(errors))
    ]
    return Crowd({f"{prefix}{number}": x.tokens for number, x in enumerate(truth)}, answers)


def joined_by(crowd, workers, answer):
    """The crowd, and workers who give `answer(item, tokens)` to every item."""
    added = [Answer(i, worker, answer(i, x)) for i, x in crowd.tokens.items() for worker in workers]
    return Crowd(crowd.tokens, crowd.answers + added, crowd.gold)


def at_random(tokens, rng):
    start = rng.randrange(len(tokens))
    return [Span(start, start + 1, rng.choice(list(NAMES)))]
