"""Fitting the recogniser to weighted, and possibly uncertain, labels."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

import numpy as np
import torch

from ..spans.lattice import Lattice
from ..spans.spans import Ints
from .corpus import Example
from .features import featurise
from .recogniser import Recogniser, batches


class Schedule(NamedTuple):
    batch_tokens: int
    epochs: int
    fewest_steps: int  # little data gets more epochs
    recased: float  # share of sentences shown with their capitals changed


WORDS = Schedule(batch_tokens=500, epochs=15, fewest_steps=1200, recased=0.15)
ENCODER = Schedule(batch_tokens=250, epochs=2, fewest_steps=520, recased=0.05)
MOST_EPOCHS, LONGEST = 60, 150


def in_pieces(example: Example) -> Iterator[Example]:
    """Cut a document where no entity goes on, since training costs a step per position."""
    tokens, evidence, weight = example
    while len(tokens) > LONGEST:
        cut = LONGEST - int(evidence[LONGEST : LONGEST // 2 : -1, 2::2].sum(1).round(1).argmin())
        yield Example(tokens[:cut], evidence[:cut], weight)
        tokens, evidence = tokens[cut:], evidence[cut:]
    yield Example(tokens, evidence, weight)


def recase(tokens: Sequence[str], rng: np.random.Generator) -> list[str]:
    """As people type: without capitals, shouting, or as a headline."""
    change = (str.lower, str.lower, str.upper, lambda x: x[:1].upper() + x[1:])[rng.integers(4)]
    return [change(token) for token in tokens]


def usual_epochs(tokens: int, schedule: Schedule) -> int:
    enough = math.ceil(schedule.fewest_steps / math.ceil(tokens / schedule.batch_tokens))
    return max(schedule.epochs, min(enough, MOST_EPOCHS))


def epoch(lengths: Ints, sizes: Ints, schedule: Schedule, rng: np.random.Generator) -> list[Ints]:
    """Each step's sentences. The second half of `lengths` is the first's recased copies."""
    count = len(lengths) // 2
    shown = np.arange(count) + count * (rng.random(count) < schedule.recased)
    # Nearly sorted: little padding, yet different batches each time.
    order = shown[np.argsort(sizes[shown] * rng.uniform(0.9, 1.1, count))]
    steps = batches(order, lengths, schedule.batch_tokens)
    return [steps[number] for number in rng.permutation(len(steps))]


def optimiser_for(model: Recogniser, steps: int) -> torch.optim.lr_scheduler.LambdaLR:
    """AdamW, with rates that rise briefly and then fall to nothing."""
    groups = [*model.network.rates(), {"params": [model.learned_transitions], "lr": 5e-3}]
    return torch.optim.lr_scheduler.LambdaLR(
        torch.optim.AdamW(groups, fused=True),
        lambda step: min(12 * (step + 1) / steps, 1 - step / steps),
    )


@contextmanager
def one_thread() -> Iterator[None]:
    """The small network gains nothing from more, and on a busy machine they wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def train(
    examples: Sequence[Example],
    labels: Sequence[str],
    *,
    encoder: str | None = None,
    epochs: int | None = None,
    effort: float = 1.0,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> Recogniser:
    """Minimise the weighted loss. The same examples and seed give the same model.

    Without `epochs`, their number suits the amount of data, scaled by `effort`.
    """
    torch.manual_seed(seed)
    rng, schedule = np.random.default_rng(seed), ENCODER if encoder else WORDS
    examples = [piece for example in examples for piece in in_pieces(example)]
    sentences = [example.tokens for example in examples]
    features = featurise(sentences + [recase(tokens, rng) for tokens in sentences])
    with np.errstate(divide="ignore"):
        evidence = np.log(np.concatenate([example.evidence for example in examples] * 2))
    weights = np.array([example.weight for example in examples] * 2)
    model, lengths = Recogniser(labels, encoder).train(), features.lattice.lengths
    epochs = epochs or math.ceil(effort * usual_epochs(sum(map(len, sentences)), schedule))
    sizes = model.network.sizes(features)
    steps = [batch for _ in range(epochs) for batch in epoch(lengths, sizes, schedule, rng)]
    rates = optimiser_for(model, len(steps))
    with nullcontext() if encoder else one_thread():
        for step, batch in enumerate(steps, 1):
            scores, rows = model.network(features, batch), features.lattice.rows(batch)
            _, loss = model.loss(scores, Lattice(lengths[batch]), evidence[rows], weights[batch])
            (loss / schedule.batch_tokens).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            rates.optimizer.step()
            rates.step()
            model.zero_grad()
            if step % math.ceil(len(steps) / 5) == 0 or step == len(steps):
                progress(step / len(steps))
    return model.eval()
