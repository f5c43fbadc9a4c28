"""The network that rates each of a user's terms and concepts (docs/models.md)."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.numpy import load_file

DATA = Path(__file__).parent / "data"
ROWS_AT_ONCE = 1000  # So that they stay in the cache.
Weights = dict[str, np.ndarray]


@cache
def load_ranker() -> tuple[Weights, pl.DataFrame]:
    """Its weights, and for common concepts what is added to its two outputs."""
    return load_file(DATA / "ranker.safetensors"), pl.read_csv(DATA / "concept_biases.csv")


def rate(
    features: np.ndarray, ids: pl.Series, weights: Weights, biases: pl.DataFrame
) -> np.ndarray:
    """Two columns: the chances that a judge would call a tag right, and a main interest's name."""

    def logits_of(part: np.ndarray) -> np.ndarray:
        hidden = np.maximum(part @ weights["hidden"] + weights["hidden_bias"], 0)
        return hidden @ weights["out"] + part @ weights["direct"] + weights["bias"]

    parts = np.array_split(features, 1 + len(features) // ROWS_AT_ONCE)
    logits = np.vstack([logits_of(part.astype("f8")) for part in parts])
    own = ids.to_frame().join(biases, on="concept_id", how="left", maintain_order="left")
    logits += own.select("right", "main").fill_null(0).to_numpy()
    # Rounded, so that a matrix product's last bits cannot decide a tie.
    return (1 / (1 + np.exp(-logits))).round(4)
