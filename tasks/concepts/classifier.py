"""A small network that gives a tweet's categories, from its words and concepts (docs/models.md).

Its products are of whole numbers, and so exact: a tweet's result never depends on its batch.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from ..text.coded import Coded
from ..text.hashtags import split_words
from .aliases import bare
from .knowledge import numbered_categories
from .matching import Texts
from .table import DATA, load_categories

# A hint is a concept's category, or none, and how surely it was named: surely, perhaps, by a cue.
HINT_KINDS = 3
# A tweet's vector is its words' sum over the root of their number plus this.
IMAGINED_WORDS = 4
# The largest whole number in a layer's input.
LARGEST = 255
# Lower chances are left out.
FAINT = 0.1
TWEETS_AT_ONCE = 4096


@dataclass(frozen=True)
class Network:
    """`vectors` has a row for each of `words`, and then for each hint."""

    words: pl.DataFrame
    vectors: np.ndarray
    weights: dict[str, np.ndarray]


@cache
def load_network() -> Network:
    table = pl.read_parquet(DATA / "category_words.parquet")
    weights = {
        name: x.astype("f4") for name, x in load_file(DATA / "classifier.safetensors").items()
    }
    vectors = np.vstack([table["vector"].to_numpy(), weights["hints"]], dtype="f4")
    return Network(table.select("word").with_row_index("row"), vectors, weights)


def ones(rows: pl.Series, columns: pl.Series, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), "f4"), (rows.to_numpy(), columns.to_numpy())), shape)


def word_counts(coded: Coded, known: pl.DataFrame, width: int) -> csr_array:
    """A row for each text. A hashtag that isn't a known word counts as the words inside it."""
    word = pl.col("word")
    plain = pl.when(word.str.contains(r"\w")).then(bare(word)).otherwise(word)
    distinct = coded.vocabulary.to_frame("word").with_row_index("id").with_columns(plain=plain)
    is_new = word.str.starts_with("#") & ~pl.col("plain").is_in(known["word"].implode())
    new = distinct.filter(is_new)
    inside = pl.Series([list(split_words(tag)) for tag in new["word"]], dtype=pl.List(pl.String))
    pieces = new.select("id", word=inside).explode("word").select("id", plain)
    cells = pl.concat(
        [distinct.select("id", word="plain"), pieces.rename({pieces.columns[1]: "word"})]
    )
    cells = cells.join(known, on="word")
    shape = len(coded.offsets) - 1, len(distinct)
    uses = csr_array((np.ones(len(coded.ids), "f4"), coded.ids, coded.offsets), shape)
    return uses @ ones(cells["id"], cells["row"], (len(distinct), width))


def inputs(texts: Texts, found: pl.DataFrame, known: pl.DataFrame) -> tuple[csr_array, np.ndarray]:
    """Each tweet's counts of known words, emoji and hints, and the scale of their sum."""
    count = len(load_categories()) + 1
    shape = len(texts.marks), len(known) + HINT_KINDS * count
    is_sure = pl.col("is_plain") & ~pl.col("is_ambiguous")
    kind = pl.when("is_cue").then(2).when(is_sure).then(0).otherwise(1)
    hints = (
        found.filter("is_plain")
        .select(
            "tweet", "concept", row=len(known) + kind * count + pl.col("sub").fill_null(count - 1)
        )
        .unique()
    )
    emoji = Coded.from_lists(
        texts.marks.fill_null("").str.extract_all(r"\p{Extended_Pictographic}").list.unique()
    )
    counts = word_counts(texts.words, known, shape[1]) + word_counts(emoji, known, shape[1])
    scale = 1 / np.sqrt(texts.words.lengths + IMAGINED_WORDS)
    return counts + ones(hints["tweet"], hints["row"], shape), scale.astype("f4")[:, None]


def logits_of(sums: np.ndarray, weights: dict[str, np.ndarray]) -> np.ndarray:
    pooled = np.rint(sums * weights["input_step"]).clip(-LARGEST, LARGEST)
    hidden = pooled @ weights["hidden"] * weights["hidden_step"] + weights["hidden_bias"]
    return (
        np.rint(hidden).clip(0, LARGEST) @ weights["out"] * weights["out_step"]
        + weights["out_bias"]
    )


def classify(texts: Texts, found: pl.DataFrame) -> pl.DataFrame:
    """tweet, `sub` (a category's number, at either level) and its chance in `points`, of 100."""
    network = load_network()
    counts, scale = inputs(texts, found, network.words)
    parts = [pl.DataFrame(schema={"tweet": pl.Int32, "sub": pl.UInt32, "points": pl.Int32})]
    for first in range(0, len(scale), TWEETS_AT_ONCE):
        rows = slice(first, first + TWEETS_AT_ONCE)
        logits = logits_of(counts[rows] @ network.vectors * scale[rows], network.weights)
        tweet, sub = np.nonzero(logits > np.log(FAINT / (1 - FAINT)))
        points = np.rint(100 / (1 + np.exp(-logits[tweet, sub].astype("f8"))))
        parts.append(pl.DataFrame([tweet + first, sub, points], parts[0].schema))
    return with_parents(pl.concat(parts))


def with_parents(chances: pl.DataFrame) -> pl.DataFrame:
    """A top category is at least as likely as any below it."""
    tops = chances.with_columns(sub=numbered_categories()["top"].gather(chances["sub"]))
    return (
        pl.concat([chances, tops])
        .group_by("tweet", "sub")
        .agg(pl.max("points"))
        .sort("tweet", "sub")
    )
