"""Sentence embeddings of words and phrases."""

import time
from pathlib import Path

import numpy as np
import polars as pl
import torch
from transformers import AutoModel, AutoTokenizer

from fieldmarks.tasks.ner.encoder import BFLOAT16

ENCODER = "sentence-transformers/all-mpnet-base-v2"
# Three times as fast, for whole tweets.
QUICK_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
TEXTS_A_FILE = 10_000


@torch.no_grad()
def embed(texts: list[str], name: str = ENCODER) -> torch.Tensor:
    """A unit vector for each text."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    encoder = AutoModel.from_pretrained(name, use_kernels=False, attn_implementation="eager")
    encoder.to(torch.bfloat16 if BFLOAT16 else torch.float32)
    order = torch.tensor(list(map(len, tokenizer(texts)["input_ids"]))).argsort()
    vectors = torch.empty(len(texts), encoder.config.hidden_size)
    for batch in order.split(64):
        pieces = tokenizer([texts[i] for i in batch], padding=True, return_tensors="pt")
        states = encoder(**pieces).last_hidden_state
        vectors[batch] = (states.float() * pieces["attention_mask"][..., None]).sum(1)
    return torch.nn.functional.normalize(vectors)


def embed_once(texts: list[str], work: Path, name: str = ENCODER) -> np.ndarray:
    """The same, but each text's vector is kept in `work`, since making it is slow."""
    folder = work / "embedded" / name
    folder.mkdir(parents=True, exist_ok=True)
    done = {
        text for path in folder.iterdir() for text in pl.read_parquet(path, columns=[0])["text"]
    }
    for new in pl.DataFrame({"text": sorted({*texts} - done)}).iter_slices(TEXTS_A_FILE):
        vectors = pl.Series(embed(new["text"].to_list(), name).numpy())
        new.with_columns(vector=vectors).write_parquet(folder / f"{time.time_ns()}.parquet")
    wanted = pl.LazyFrame({"text": texts})
    found = wanted.join(pl.scan_parquet(folder), on="text", maintain_order="left").collect()
    return found["vector"].to_numpy(writable=True)
