"""Train the judge of sensitive terms: python -m training.train_screen DATA WORK

A teacher learns labels/sensitive.txt from sentence embeddings, and rates many more words and
phrases. The shipped network learns from both. The unlabelled terms that either would withhold are
written to WORK/doubted.tsv, to be read and labelled.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
import spacy
import torch
from safetensors.numpy import save

from fieldmarks.tasks.concepts.table import load_concepts
from fieldmarks.tasks.screening.judge import shipped_entries
from fieldmarks.tasks.screening.keys import squash
from fieldmarks.tasks.screening.lists import ALLOW, ALONE, DATA, WITHHOLD
from fieldmarks.tasks.screening.meaning import (
    NOTHING,
    SUBJECTS,
    UNKNOWN,
    number_words,
    windows,
    word_rows,
)
from fieldmarks.tasks.screening.phrases import forms_of
from fieldmarks.tasks.screening.screen import Screen
from fieldmarks.tasks.screening.words import read_words

from . import screen_terms as terms
from .corpora import read_timelines
from .screen_network import Examples, Reader, fit
from .screen_teacher import Teacher, describe
from .screen_terms import HAS_STOP, IS_PLAIN, IS_WORD, PLAIN

LABELS = Path(__file__).with_name("labels") / "sensitive.txt"
WORDNET = Path("/usr/share/wordnet")
# A term with this chance of being sensitive deserves a closer look.
SUSPECT = 0.3
PADDED_COPIES = 6
# Each source's share of a batch.
SHARES = {
    "labelled": 0.17,
    "padded": 0.13,
    "words": 0.15,
    "phrases": 0.26,
    "variations": 0.13,
    "ordinary": 0.09,
    "concepts": 0.07,
}


def teachable(labels: pl.DataFrame) -> pl.DataFrame:
    """The network reads no function words, and must not withhold a word that tells only alone."""
    usable = labels.filter(~HAS_STOP, IS_WORD | ~pl.col("is_alone"))
    return usable.with_columns(chance=(~IS_PLAIN & ~pl.col("is_alone")).cast(pl.Float32))


def padded(labelled: pl.DataFrame, pool: list[str]) -> pl.DataFrame:
    """The terms as they might stand in a tweet, beside an ordinary word."""
    usable = labelled.filter(~pl.col("is_alone"))
    return pl.concat(
        usable.with_columns(
            term=pl.Series(terms.beside(term, pool, turn) for term in usable["term"])
        )
        for turn in range(PADDED_COPIES)
    )


def as_examples(rated: pl.DataFrame, table: pl.DataFrame) -> Examples:
    """From rows of term, subject and chance."""
    words = read_words(rated["term"], dict(table.iter_rows()))
    rows = word_rows(words, number_words(table["word"].to_list()))
    places = np.flatnonzero(rows != NOTHING)
    present, starts = np.unique(words.text_of(places), return_index=True)
    subjects = rated["subject"].replace_strict([PLAIN, *SUBJECTS], [0, *range(len(SUBJECTS))])
    offsets, chances = np.append(starts, len(places)), rated["chance"].to_numpy()
    return Examples(windows(rows, places), offsets, chances[present], subjects.to_numpy()[present])


def write_network(table: pl.DataFrame, reader: Reader) -> None:
    cues, vectors, weights = reader.export()
    columns = {"cue": pl.Series(cues), "vector": pl.Series(vectors)}
    stored = table.with_columns(pl.col("zipf").cast(pl.UInt8), **columns)
    stored.write_parquet(DATA / "words.parquet", compression_level=19)
    (DATA / "network.safetensors").write_bytes(save(weights))


def write_labelled(labels: pl.DataFrame, reader: Reader, table: pl.DataFrame) -> None:
    """Ship the phrases, which count wherever they stand, and the words that need it.

    Those are the ones that tell only alone, that split, or that the network is unsure of. They get
    no other forms: `Blacks` says nothing about `black`.
    """
    words = labels.filter(IS_WORD)
    rows = words["term"].replace_strict(number_words(table["word"].to_list()), default=UNKNOWN)
    alone = np.pad(rows.to_numpy()[:, None], [(0, 0), (2, 2)])
    doubt = (pl.lit(pl.Series(reader.chances(alone))) - (~IS_PLAIN).cast(pl.Float32)).abs()
    unsure = words.filter(doubt > SUSPECT).with_columns(form=squash(pl.col("term")))
    is_odd = pl.col("term").str.contains("[^a-z]")
    section = pl.when(IS_PLAIN).then(pl.lit(ALLOW)).when(pl.col("is_alone") | IS_WORD & ~is_odd)
    stored = pl.concat([forms_of(labels.filter(~IS_WORD)), unsure]).select(
        "entry", "subject", "form", section=section.then(pl.lit(ALONE)).otherwise(pl.lit(WITHHOLD))
    )
    stored.unique("form", keep="last").sort("form").write_parquet(
        DATA / "labelled.parquet", compression_level=19
    )


def concept_names() -> pl.DataFrame:
    """The table of concepts was written to hold nothing sensitive."""
    return load_concepts().select(entry="name", subject=pl.lit(PLAIN))


def allow_concepts() -> None:
    """Ship the names that would still be withheld as plain phrases."""
    names = concept_names()
    wrong = forms_of(names.filter(~Screen().showable(names["entry"])))
    known = pl.read_parquet(path := DATA / "labelled.parquet")
    stored = pl.concat([known, wrong.with_columns(section=pl.lit(ALLOW))])
    stored.unique("form", keep="last").sort("form").write_parquet(path, compression_level=19)
    shipped_entries.cache_clear()


def write_doubted(rated: pl.DataFrame, path: Path) -> None:
    judged = rated.with_columns(is_withheld=~Screen().showable(rated["term"]))
    doubted = judged.filter(pl.col("is_withheld") | (pl.col("chance") > SUSPECT))
    doubted.sort("chance", descending=True).write_csv(path, separator="\t", float_precision=2)


def lessons(
    labels: pl.DataFrame,
    phrases: pl.DataFrame,
    words: pl.DataFrame,
    teacher: Teacher,
    pool: list[str],
) -> dict[str, pl.DataFrame]:
    """term, subject and chance, for each source in SHARES."""
    labelled = teachable(labels)
    guessed = {
        "words": words,
        "phrases": teacher.rate(phrases.filter("is_worth")),
        "variations": teacher.rate(terms.variations(labels, pool)),
        "ordinary": phrases.filter(~pl.col("is_worth")).with_columns(
            subject=pl.lit(PLAIN), chance=0.0
        ),
        "concepts": concept_names().with_columns(term="entry", chance=0.0),
    }
    return {"labelled": labelled, "padded": padded(labelled, pool)} | {
        name: rows.join(labels, on="term", how="anti", maintain_order="left").select(
            "term", "subject", "chance"
        )
        for name, rows in guessed.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--wordnet", type=Path, default=WORDNET, help="the folder of index.noun")
    args = parser.parse_args()
    torch.manual_seed(0)
    labels, vectors = terms.read_labels(args.labels), spacy.load("en_core_web_lg").vocab
    table = terms.vocabulary(labels, vectors)
    files = ("posts", "everyday")
    tweets = pl.concat(read_timelines(args.data, name, held_out=False)["text"] for name in files)
    said, named = terms.tweet_phrases(tweets, table), terms.dictionary_phrases(args.wordnet, table)
    words = table[UNKNOWN + 1 :].select(term="word")
    sample = pl.concat([terms.one_in(8, words), terms.one_in(30, said), terms.one_in(4, named)])
    teacher = Teacher.taught(
        labels, sample.filter(~sample.is_in(labels["term"].implode())), vectors, args.work
    )
    words = teacher.rate(words)
    phrases = terms.collected(said, named, labels, words.filter(pl.col("chance") > SUSPECT)["term"])
    taught = lessons(labels, phrases, words, teacher, terms.common_words(tweets))
    sources = [
        (as_examples(rows.filter(~HAS_STOP), table), SHARES[name]) for name, rows in taught.items()
    ]
    reader = fit(describe(table["word"].to_list(), vectors, args.work), sources)
    write_network(table, reader)
    write_labelled(labels, reader, table)
    allow_concepts()
    write_doubted(pl.concat([taught["words"], taught["phrases"]]), args.work / "doubted.tsv")


if __name__ == "__main__":
    main()
