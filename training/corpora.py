"""Readers for the public corpora that the training scripts and benchmarks share."""

import hashlib
from pathlib import Path

import polars as pl

Tagged = list[tuple[str, str]]


def read_columns(path: Path, word: int = 0, tag: int = 1) -> list[Tagged]:
    """Sentences of (word, tag) from a file with a token a line and tabs between columns."""
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    rows = [[line.split("\t") for line in block.split("\n") if "\t" in line] for block in blocks]
    sentences = [[(row[word], row[tag]) for row in block if row[word].strip()] for block in rows]
    return [sentence for sentence in sentences if sentence]


def read_conllu(path: Path) -> list[Tagged]:
    """Sentences of (word, UPOS). Multiword ranges and empty nodes are left out."""
    ids, words = read_columns(path, 0, 3), read_columns(path, 1, 3)
    return [
        [word for (index, _), word in zip(indexes, sentence, strict=True) if index.isdigit()]
        for indexes, sentence in zip(ids, words, strict=True)
    ]


def read_language_labels(data: Path) -> pl.DataFrame:
    """The UMass tweets as text, english and foreign."""
    table = pl.read_csv(data / "language/umass.tsv", separator="\t", quote_char=None)
    return table.select(
        text="Tweet",
        english=pl.col("Definitely English") == 1,
        foreign=pl.col("Definitely Not English") == 1,
    )


def is_held_out(handle: str) -> bool:
    """The fixed third of accounts that no tuning and no shipped statistic may see."""
    return int(hashlib.sha256(handle.lower().encode()).hexdigest(), 16) % 3 == 0


def read_timelines(data: Path, name: str, *, held_out: bool) -> pl.DataFrame:
    """One side of the account split of `posts` or `everyday`."""
    tweets = pl.read_parquet(data / f"timelines/{name}.parquet")
    authors = [author for author in tweets["author"].unique() if is_held_out(author) == held_out]
    return tweets.filter(pl.col("author").is_in(authors))


def read_general_tweets(data: Path) -> pl.Series:
    """Tweets of no one timeline, from the corpora that shipped models may train on."""
    tone = [pl.read_parquet(path)["text"] for path in sorted(data.glob("tone/train-*.parquet"))]
    files = (data / "ner/btc/btc.train", data / "ner/wnut17/wnut17train.conll")
    tagged = [" ".join(word for word, _ in x) for path in files for x in read_columns(path)]
    english = read_language_labels(data).filter("english")["text"]
    return pl.concat([*tone, english, pl.Series("text", tagged)]).unique(maintain_order=True)
