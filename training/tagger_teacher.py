"""The large POS tagger that labels tweets for the compact one: roberta-base, fine-tuned."""

import random
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
ENCODER = "FacebookAI/roberta-base"
FROZEN_LAYERS = 4

# Each word with the tags it may have: one for a treebank, several for ARK's coarser set.
Partial = list[tuple[str, list[str]]]


def batches(sentences: list[list[str]], tokens: int) -> Iterator[list[int]]:
    """Indexes of sentences of similar length, about `tokens` words at a time."""
    order = sorted(range(len(sentences)), key=lambda i: len(" ".join(sentences[i])))
    batch: list[int] = []
    size = 0
    for index in order:
        batch.append(index)
        size += len(sentences[index])
        if size >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(ENCODER, use_kernels=False)
        self.head = nn.Linear(self.encoder.config.hidden_size, len(UPOS))
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)

    def forward(self, sentences: list[list[str]], layers: tuple[int, ...] = (-1,)) -> list[Tensor]:
        """For each layer asked for, one row per word: the mean of its pieces."""
        pieces = self.tokenizer(sentences, is_split_into_words=True, padding=True)
        ids = torch.tensor(pieces["input_ids"])
        with torch.autocast("cpu", dtype=torch.bfloat16):
            states = self.encoder(
                ids, torch.tensor(pieces["attention_mask"]), output_hidden_states=True
            ).hidden_states
        owners, total = [], 0
        for row, sentence in enumerate(sentences):
            owners += [-1 if word is None else total + word for word in pieces.word_ids(row)]
            total += len(sentence)
        owner = torch.tensor(owners)
        real = owner >= 0
        counts = owner[real].bincount(minlength=total).clamp(min=1)[:, None]
        flat = [states[layer].flatten(0, 1)[real].float() for layer in layers]
        return [x.new_zeros(total, x.shape[1]).index_add(0, owner[real], x) / counts for x in flat]

    def fit(self, examples: list[Partial], rng: random.Random) -> None:
        """One pass, maximising the probability of each word's allowed tags."""
        words = [[word for word, _ in example] for example in examples]
        steps = list(batches(words, 300))
        rng.shuffle(steps)
        body = [p for p in self.encoder.parameters() if p.requires_grad]
        optimiser = torch.optim.AdamW(
            [{"params": body}, {"params": self.head.parameters()}], fused=True
        )
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, [1e-4, 2e-3], len(steps), pct_start=0.08, anneal_strategy="linear"
        )
        for step, batch in enumerate(steps):
            allowed = torch.tensor(
                [[tag in tags for tag in UPOS] for i in batch for _, tags in examples[i]]
            )
            scores = self.head(self([words[i] for i in batch])[0]).log_softmax(1)
            loss = -scores.masked_fill(~allowed, -1e4).logsumexp(1).mean()
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(body, 1.0)
            optimiser.step()
            schedule.step()
            if step % 50 == 0:
                print(f"teacher step {step} of {len(steps)}: loss {loss:.3f}", flush=True)

    @torch.no_grad()
    def label(self, examples: list[Partial]) -> list[list[tuple[str, str]]]:
        """Each word's likeliest allowed tag."""
        words = [[word for word, _ in example] for example in examples]
        labelled = {}
        for batch in batches(words, 1000):
            scores = self.head(self([words[i] for i in batch])[0])
            for i, rows in zip(batch, scores.split([len(words[i]) for i in batch]), strict=True):
                labelled[i] = [
                    (word, max(tags, key=lambda tag: row[UPOS.index(tag)]))
                    for (word, tags), row in zip(examples[i], rows.tolist(), strict=True)
                ]
        return [labelled[i] for i in range(len(examples))]

    @torch.no_grad()
    def word_vectors(self, words: list[str], size: int) -> Tensor:
        """What the teacher knows of each word alone, reduced to its principal components."""
        alone = [[word] for word in words]
        states = torch.empty(len(words), 2 * self.encoder.config.hidden_size)
        for batch in batches(alone, 400):
            states[batch] = torch.cat(self([alone[i] for i in batch], layers=(5, -1)), 1)
        states = (states - states.mean(0)) / states.std(0)
        components, _, _ = torch.pca_lowrank(states, q=size, niter=6)
        return components / components.std(0) / 2
