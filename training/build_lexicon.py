"""Write the interests lexicon: python -m training.build_lexicon DATA WORK

Its terms are those that five or more tuning accounts use, common English words, and the names in
labels/interest_names.txt. labels/topics.txt rates the commonest; a sentence encoder carries those
ratings over to the rest. Terms that it lacks are written to WORK/unrated.txt.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
import torch

from fieldmarks.tasks.screening.keys import tag_key
from fieldmarks.tasks.screening.lists import entries
from fieldmarks.tasks.tagging.mentions import LONGEST, Sequence, find_terms, written
from fieldmarks.tasks.tagging.tokens import Tokens
from fieldmarks.tasks.text.hashtags import split_words
from fieldmarks.tasks.text.language import unigrams
from fieldmarks.tasks.text.lexicon import VECTOR_STEPS
from fieldmarks.tasks.text.lists import DATA, read_lines

from .encoder import embed
from .timelines import tuning_tokens

LABELS = Path(__file__).with_name("labels")
FEWEST_ACCOUNTS, LOWEST_ZIPF, VECTOR_SIZE = 5, 26, 64
RATINGS = {"interest": 0.95, "sometimes": 0.45, "no": 0.0}
KEY = tag_key(pl.col("term")).alias("key")


def listed(name: str) -> pl.DataFrame:
    rows = [(term, line.section) for line in read_lines(LABELS / name) for term in entries(line)]
    table = pl.DataFrame(rows, schema={"term": pl.String, "section": pl.String}, orient="row")
    return table.with_columns(KEY).unique("key", keep="last", maintain_order=True)


def background(tokens: Tokens, names: pl.Series) -> pl.DataFrame:
    """Statistics of the terms that enough accounts use, with each one's commonest spelling."""
    none = pl.DataFrame(schema={"start": pl.Int64, "end": pl.Int64})
    mentions = find_terms(Sequence(tokens), names, none)
    mentions = mentions.hstack(tokens.table.select("user", "tweet")[mentions["start"]])
    users, tweets = len(tokens.users), len(tokens.tweets)
    # Church and Gale's residual IDF: how many fewer accounts use a term than chance would give.
    expected = users * (1 - (-pl.col("tweets").cast(pl.Float64) / users).exp())
    return (
        mentions.with_columns(term=written(mentions, tokens))
        .group_by("key")
        .agg(
            pl.col("term").mode().max(),
            users=pl.col("user").n_unique(),
            tweets=pl.col("tweet").n_unique(),
        )
        .filter(pl.col("users") >= FEWEST_ACCOUNTS)
        .with_columns(
            accounts=pl.col("users") / users,
            rate=pl.col("tweets") / tweets,
            burst=(expected / pl.col("users")).log(),
        )
        .sort("tweets", "key", descending=True)
    )


def spread_ratings(terms: pl.DataFrame, vectors: torch.Tensor) -> np.ndarray:
    """Each term's rating as read off its vector by a small network fitted to the rated ones."""
    traits = terms.select(pl.col("zipf") / 3, pl.col("term").str.contains("[ #]").cast(pl.Float32))
    inputs = torch.cat([vectors * 16, torch.tensor(traits.to_numpy(), dtype=torch.float32)], 1)
    rated = torch.tensor(terms["rating"].is_not_null().to_numpy()).nonzero()[:, 0]
    targets = torch.tensor(terms["rating"].fill_null(0).to_numpy(), dtype=torch.float32)
    # The list of names holds only good terms, so it must not outweigh the rated sample.
    weights = torch.tensor(np.where(terms["section"].is_null(), 0.25, 1.0), dtype=torch.float32)
    layers = [torch.nn.Dropout(0.15), torch.nn.Linear(inputs.shape[1], 256), torch.nn.ReLU()]
    network = torch.nn.Sequential(*layers, torch.nn.Dropout(0.4), torch.nn.Linear(256, 1))
    optimiser = torch.optim.AdamW(network.parameters(), 1e-3, weight_decay=0.1)
    for _ in range(12):
        for batch in rated[torch.randperm(len(rated))].split(128):
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(
                network(inputs[batch])[:, 0], targets[batch], weights[batch]
            ).backward()
            optimiser.step()
    return network.eval()(inputs)[:, 0].sigmoid().detach().numpy()


def shrink(vectors: torch.Tensor, topics: np.ndarray) -> np.ndarray:
    """Unit vectors along the directions in which likely interests differ most, as whole numbers."""
    likely = vectors[torch.tensor(topics > 0.4)]
    _, _, axes = torch.linalg.svd(likely - likely.mean(0), full_matrices=False)
    small = torch.nn.functional.normalize((vectors - likely.mean(0)) @ axes[:VECTOR_SIZE].T)
    return (small * VECTOR_STEPS).round().to(torch.int8).numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    torch.manual_seed(0)
    names, rated = listed("interest_names.txt"), listed("topics.txt")
    is_phrase = pl.col("term").str.count_matches(" ").is_between(1, LONGEST - 1)
    used = background(tuning_tokens(args.data, args.work), names.filter(is_phrase)["term"])
    unrated = used.join(pl.concat([names, rated]), on="key", how="anti", maintain_order="left")
    (args.work / "unrated.txt").write_text("\n".join(unrated["term"]), encoding="utf-8")
    english = unigrams().filter(pl.col("zipf") > 0).select(term="word", zipf=pl.col("zipf") / 10)
    english = (
        english.with_columns(KEY).sort("zipf", "term", descending=True).unique("key", keep="first")
    )
    common = english.filter(pl.col("zipf") >= LOWEST_ZIPF / 10, ~pl.col("term").str.contains("'"))
    terms = (
        pl.concat(source.select("key", "term") for source in (names, used, rated, common))
        .unique("key", keep="first")
        .join(used.drop("term"), on="key", how="left")
        .join(english.drop("term"), on="key", how="left")
        .join(rated.drop("term"), on="key", how="left")
        .with_columns(
            pl.col("zipf").fill_null(0), is_name=pl.col("key").is_in(names["key"].implode())
        )
        .with_columns(
            rating=pl.coalesce(
                pl.col("section").replace_strict(RATINGS), pl.when("is_name").then(0.95)
            )
        )
        .filter(pl.col("key") != "")
        .sort("key")
    )
    vectors = embed([" ".join(split_words(t)) if t[0] == "#" else t for t in terms["term"]])
    guess = pl.lit(pl.Series(spread_ratings(terms, vectors)))
    terms = terms.with_columns(topic=pl.coalesce(0.7 * pl.col("rating") + 0.3 * guess, 0.9 * guess))
    terms.select(
        "key",
        (pl.col("topic") * 100).round().cast(pl.UInt8),
        pl.col("accounts", "rate", "burst", "zipf").cast(pl.Float32),
        name=pl.when(pl.col("is_name") & is_phrase).then("term"),
        vector=pl.Series(shrink(vectors, terms["topic"].to_numpy())),
    ).write_parquet(DATA / "lexicon.parquet", compression_level=19)


if __name__ == "__main__":
    main()
