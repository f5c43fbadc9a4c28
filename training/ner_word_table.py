"""Build the recogniser's word table: python -m training.ner_word_table DATA WORK

DATA holds the public corpora. WORK keeps the encoders' states, so a second run takes seconds.
No entity label goes into the table.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import torch
import wordfreq
from torch import Tensor

from fieldmarks.tasks.ner.encoder import load_encoder
from fieldmarks.tasks.ner.word_table import TABLE
from fieldmarks.tasks.ner.word_tags import FORMS, run_tagger
from fieldmarks.tasks.spans.tokens import tokenise

from .corpora import read_timelines

COMMONEST, FEWEST_ACCOUNTS = 100_000, 5
COMPONENTS = 128
STEP = 0.28  # coarse, so that the file compresses to under four bits a number
ROBERTA = "FacebookAI/roberta-base"
# Each encoder with the layers to read, and how a word is shown to it.
SOURCES = {
    "sentence-transformers/all-mpnet-base-v2": ((6, 12), str.lower),
    "google-bert/bert-base-uncased": ((7,), str.lower),
    ROBERTA: ((4,), str.capitalize),
}


def timeline_habits(data: Path) -> pl.DataFrame:
    """How often accounts capitalise a word in mid-sentence, for words that many of them use."""
    tweets = pl.concat(
        read_timelines(data, name, held_out=False).select("author", "text")
        for name in ("posts", "everyday")
    )
    tokens = pl.Series([tokenise(text) for text in tweets["text"]], dtype=pl.List(pl.String))
    token = pl.col("token")
    return (
        tweets.select("author", token=tokens)
        .explode("token")
        .with_columns(inside=token.shift().str.contains(r"^(\p{Ll}+|,)$"))
        .filter(token.str.contains(r"^\p{L}+$"))
        .group_by("author", word=token.str.to_lowercase())
        .agg(
            capital=token.filter("inside").str.contains(r"^\p{Lu}").mean(),
            upper=token.filter("inside").str.contains(r"^\p{Lu}{2,}$").mean(),
        )
        .group_by("word")
        .agg(pl.col("capital", "upper").sum(), seen=pl.col("capital").count(), accounts=pl.len())
        .filter(pl.col("accounts") >= FEWEST_ACCOUNTS)
    )


def vocabulary(habits: pl.DataFrame) -> list[str]:
    common = [
        word
        for word in wordfreq.top_n_list("en", COMMONEST)
        if word.replace("'", "").replace(".", "").isalpha()
    ]
    return common + sorted(set(habits["word"]) - set(common))


def statistics(words: list[str], habits: pl.DataFrame) -> Tensor:
    """Frequency and capitalisation. A cased vocabulary lists its commonest pieces first, so how
    cheaply RoBERTa spells each form of a word tells which form is the usual one."""
    tokeniser, _ = load_encoder(ROBERTA)
    costs = []
    for form in str.lower, str.capitalize, str.upper:
        pieces = tokeniser([f" {form(word)}" for word in words], add_special_tokens=False).input_ids
        costs.append(np.array([np.log(ids).sum() for ids in pieces]))
    known = pl.DataFrame({"word": words}).join(habits, on="word", how="left", maintain_order="left")
    capital, upper, seen = known.select("capital", "upper", "seen").fill_null(0).to_numpy().T
    columns = [
        np.arcsinh(costs[0] - costs[1]),
        np.arcsinh(costs[1] - costs[2]),
        np.log(costs[1]),
        (2 * capital - seen) / (seen + 1),
        upper / (seen + 1),
        np.log1p(seen),
        [wordfreq.zipf_frequency(word, "en") for word in words],
    ]
    return standardised(torch.tensor(np.array(columns).T, dtype=torch.float32))


@torch.inference_mode()
def word_states(name: str, words: list[str]) -> Tensor:
    """What an encoder makes of each word alone: the mean of its pieces, at the chosen layers."""
    layers, form = SOURCES[name]
    tokeniser, model = load_encoder(name)
    model.encoder.layer = model.encoder.layer[: max(layers)]
    model = model.bfloat16()
    pieces = tokeniser([f" {form(word)}" for word in words]).input_ids
    by_length = defaultdict(list)
    for row, ids in enumerate(pieces):
        by_length[len(ids)].append(row)
    states = torch.zeros(len(words), len(layers) * model.config.hidden_size, dtype=torch.bfloat16)
    for rows in by_length.values():
        for batch in torch.tensor(rows).split(200):
            ids = torch.tensor([pieces[row] for row in batch])
            hidden = model(ids, output_hidden_states=True).hidden_states
            states[batch] = torch.cat([hidden[layer][:, 1:-1].mean(1) for layer in layers], 1)
    return states.nan_to_num()


def standardised(values: Tensor) -> Tensor:
    return (values - values.mean(0)) / values.std(0)


def principal_components(states: Tensor) -> Tensor:
    """The axes come from the commoner words, whose states reflect meaning more than spelling."""
    common = states[:25_000].float()
    mean, deviation = common.mean(0), common.std(0)
    torch.manual_seed(0)
    _, strength, axes = torch.pca_lowrank((common - mean) / deviation, COMPONENTS + 30, niter=4)
    # Half whitened: weak components get a say, but not an equal one.
    axes = (axes / strength.sqrt())[:, :COMPONENTS]
    reduced = torch.cat([(part.float() - mean) / deviation @ axes for part in states.split(10_000)])
    return reduced / reduced.std()


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    habits = timeline_habits(data)
    words = vocabulary(habits)
    caches = {name: work / f"{Path(name).name}-{len(words)}.pt" for name in SOURCES}
    for name, cache in caches.items():
        if not cache.exists():
            torch.save(word_states(name, words), cache)
    vectors = principal_components(torch.cat([torch.load(cache) for cache in caches.values()], 1))
    table = torch.cat([vectors, 2 * statistics(words, habits)], 1)
    tags = np.stack([run_tagger(pl.Series(map(form, words))) for form in FORMS], 1)
    np.savez_compressed(
        TABLE,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        values=(table / STEP).round().clamp(-127, 127).numpy().astype(np.int8),
        tags=tags.astype(np.uint8),
        scale=np.full(table.shape[1], STEP / 2, np.float32),
    )
    print(f"{len(words):,} words, {TABLE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
