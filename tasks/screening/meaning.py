"""A small network that reads each word among its neighbours (docs/models.md)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from safetensors.numpy import load_file

from ..text import lists
from .lists import DATA
from .words import BREAK, Words

SUBJECTS = ["health", "faith", "sexuality", "party", "union", "ethnicity", "hardship", "crime"]
# How many neighbours are read on each side.
REACH = 2
# Vectors are stored as whole numbers of this many steps per unit.
VECTOR_STEPS = 15
# The first two rows of the vectors: no neighbour, and a word that the table lacks.
NOTHING, UNKNOWN = 0, 1
# The least chance at which a word is taken to reveal something.
THRESHOLD = 0.4
WINDOWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Network:
    """`rows` gives each word's row in `vectors` and in `cues`.

    A word's chance is its cue, which is the most that it can reveal, times what its neighbours
    make of it. So the many words with a low cue need no arithmetic.
    """

    frequencies: dict[str, int]
    rows: dict[str, int]
    cues: np.ndarray
    vectors: np.ndarray
    weights: dict[str, np.ndarray]


def number_words(words: list[str]) -> dict[str, int]:
    """Function words end a phrase, as punctuation does. Two stay, for `my oncologist` and so on."""
    stops = {*lists.read_words(lists.DATA / "stop_words.txt"), BREAK, "im", "ive"} - {"my", "of"}
    return {word: row for row, word in enumerate(words)} | dict.fromkeys(stops, NOTHING)


@cache
def load_network() -> Network:
    table = pl.read_parquet(DATA / "words.parquet")
    words = table["word"].to_list()
    return Network(
        dict(zip(words, table["zipf"].to_list(), strict=True)),
        number_words(words),
        table["cue"].to_numpy() / 100,
        table["vector"].to_numpy(),
        load_file(DATA / "network.safetensors"),
    )


def word_rows(words: Words, rows: dict[str, int]) -> np.ndarray:
    distinct = [rows.get(word, UNKNOWN) for word in words.lower.to_list()]
    return np.array(distinct, np.int32)[words.ids]


def windows(rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each place, the rows of its word and its neighbours, as far as its phrase goes."""
    window = rows.take(places[:, None] + np.arange(-REACH, REACH + 1), mode="clip")
    for side in (window[:, REACH:], window[:, REACH::-1]):
        side *= (side != NOTHING).cumprod(axis=1, dtype=side.dtype)
    return window


def read_windows(network: Network, window: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chance that each window's middle word reveals something, and its likeliest subject."""
    weights = network.weights
    inputs = network.vectors[window].reshape(-1, len(weights["hidden"])) / VECTOR_STEPS
    hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    logits = hidden @ weights["out"] + weights["out_bias"]
    # Rounded, so that a matrix product's last bits cannot make a verdict depend on its batch.
    chance = network.cues[window[:, REACH]] / (1 + np.exp(-logits[:, 0]))
    return chance.round(4), logits[:, 1:].argmax(axis=1)


def revealing_words(words: Words, network: Network) -> pl.DataFrame:
    """start, end, word, subject and chance of each, and the `first` and `last` place read."""
    rows = word_rows(words, network.rows)
    places = np.flatnonzero((network.cues >= THRESHOLD)[rows])
    window = windows(rows, places)
    parts = np.array_split(window, 1 + len(window) // WINDOWS_AT_ONCE)
    chances, subjects = zip(*(read_windows(network, part) for part in parts), strict=True)
    columns = {
        "start": places,
        "end": places + 1,
        "word": words.at(places),
        "first": places - (window[:, :REACH] != NOTHING).sum(axis=1),
        "last": places + (window[:, REACH + 1 :] != NOTHING).sum(axis=1),
        "subject": pl.Series(SUBJECTS).gather(np.concatenate(subjects)),
        "chance": np.concatenate(chances),
    }
    return pl.DataFrame(columns).filter(pl.col("chance") >= THRESHOLD)
