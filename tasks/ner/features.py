"""What the recogniser sees of a text. Word features are computed once per distinct word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from zlib import crc32

import numpy as np
import polars as pl
import pyarrow as pa
import torch
from torch import Tensor

from ..spans.lattice import Lattice
from ..spans.spans import Ints
from ..text.coded import Coded, as_arrow
from .word_table import load_word_table
from .word_tags import UPOS, parts_of_speech

BUCKETS = 2**14
LONGEST_WORD = 40
FLAGS = {
    "hashtag": r"^#\w",
    "mention": r"^@\w",
    "retweet": r"^RT$",
    "link": r"^http$",
    "capitalised": r"^#?\p{Lu}",
    "all capitals": r"^#?\p{Lu}[^\p{Ll}]+$",
    "inner capital": r"\p{Ll}\p{Lu}",
    "lower case": r"^#?\p{Ll}",
    "digit": r"\d",
    "no letters": r"^\P{L}*$",
    "hyphen": r"\w-\w",
    "full stop": r"\w\.",
    "short": r"^.{1,3}$",
    "long": r".{10}",
    "not ASCII": r"[^\x00-\x7f]",
}
CAPITALISED, ALL_CAPITALS, LOWER_CASE = (
    list(FLAGS).index(name) for name in ("capitalised", "all capitals", "lower case")
)
CONTEXT_WIDTH = 3


@dataclass(frozen=True)
class Features:
    words: list[str]  # distinct
    dense: Tensor  # a row per distinct word
    hashed: Tensor  # a row per distinct word: buckets of the word, its affixes and its shape
    word_of: Tensor  # for each token, its row above
    context: Tensor  # a row per token
    lattice: Lattice


def dense_width() -> int:
    return len(FLAGS) + len(UPOS) + load_word_table().width


def featurise(sentences: Sequence[Sequence[str]]) -> Features:
    lattice = Lattice([len(sentence) for sentence in sentences])
    raw = Coded.encode(
        pa.array(list(chain.from_iterable(sentences)), pa.large_string()), lattice.lengths
    )
    merged = as_arrow(normalise(raw.vocabulary)).dictionary_encode()
    words, word_of = pl.Series(merged.dictionary), merged.indices.to_numpy()[raw.ids]
    flags = pl.DataFrame({name: words.str.contains(test) for name, test in FLAGS.items()})
    shape, listed = flags.to_numpy().astype(np.float32), words.to_list()
    cases = shape[:, [CAPITALISED, ALL_CAPITALS, LOWER_CASE]][word_of]
    table = load_word_table()
    dense = [shape, parts_of_speech(words, table), table.lookup(listed)]
    return Features(
        words=listed,
        dense=torch.from_numpy(np.hstack(dense)),
        hashed=torch.from_numpy(hash_spellings(words)),
        word_of=torch.from_numpy(word_of.astype(np.int64)),
        context=torch.from_numpy(capital_habits(cases, lattice)),
        lattice=lattice,
    )


def normalise(tokens: pl.Series) -> pl.Series:
    """Make all links alike, and all digits. Public corpora mask them in ways of their own."""
    return (
        tokens.str.normalize("NFKC")
        .str.head(LONGEST_WORD)
        .str.replace(r"^(?i:https?://.*|www\..+|URL\d+)$", "http")
        .str.replace(r"^@USER\d+$", "@user")
        .str.replace_all("’", "'", literal=True)
        .str.replace_all(r"[1-9]", "0")
    )


def hash_spellings(words: pl.Series) -> Ints:
    """Buckets that stay the same across processes and versions, unlike Python's and Polars'."""
    lower = words.str.to_lowercase().str.strip_prefix("#")
    shape = words
    for pattern, mark in (r"\p{Lu}+", "X"), (r"[\p{Ll}\p{Lo}]+", "x"), (r"\d+", "0"):
        shape = shape.str.replace_all(pattern, mark)
    views = [lower, lower.str.head(3), lower.str.tail(2), lower.str.tail(3), shape]
    buckets = [
        [crc32(text, seed) for text in view.cast(pl.Binary).to_list()]
        for seed, view in enumerate(views)
    ]
    return np.array(buckets, dtype=np.int64).T % BUCKETS


def capital_habits(cases: np.ndarray, lattice: Lattice) -> np.ndarray:
    """For each token, its sentence's shares of capitalised, upper-case and lower-case words.

    A capital says little where every word has one, and so does the lack of one where none has.
    """
    counts = np.stack(
        [np.bincount(lattice.sentence, case, len(lattice.lengths)) for case in cases.T], 1
    )
    shares = counts / np.maximum(counts[:, [0]] + counts[:, [2]], 1)
    shares[:, 2] = counts[:, 0] == 0
    return shares[lattice.sentence].astype(np.float32)
