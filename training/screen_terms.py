"""The terms that the judge of sensitive terms learns from: labelled, collected and made up."""

import zlib
from pathlib import Path

import numpy as np
import polars as pl
import torch
import wordfreq
from spacy.vocab import Vocab
from torch.nn.functional import normalize

from fieldmarks.tasks.screening.lists import DATA, WITHHOLD, entries, read_sensitive
from fieldmarks.tasks.screening.meaning import number_words
from fieldmarks.tasks.screening.words import BREAK, JOINERS, read_words, unadorned
from fieldmarks.tasks.text.coded import Coded
from fieldmarks.tasks.text.hashtags import LEAST_WHEN_SHORT
from fieldmarks.tasks.text.lists import read_lines

PLAIN = "plain"
STOPS = list(number_words([]))
COMMON_WORDS = 110_000
# Rarer words than this are often run-together hashtags, which are better split.
SURE_ZIPF = 2.8
RELATED = 0.55
SHORT_WORDS = ["ex", "bi", "uk", "nz"]
PLAIN_WORDS = unadorned(pl.col("entry")).str.to_lowercase().str.replace_all(JOINERS, " ")
IS_PLAIN = pl.col("subject") == PLAIN
WORDS = pl.col("term").str.split(" ")
IS_WORD = WORDS.list.len() == 1
HAS_STOP = WORDS.list.eval(pl.element().is_in(STOPS)).list.any()


def read_labels(path: Path) -> pl.DataFrame:
    """entry, subject, is_alone, and the `term` in plain lower-case words."""
    rows = [
        (entry, line.section.removesuffix(" alone"), line.section.endswith(" alone"))
        for line in read_lines(path)
        for entry in entries(line)
    ]
    table = pl.DataFrame(rows, ["entry", "subject", "is_alone"], orient="row")
    return table.with_columns(term=PLAIN_WORDS).unique("term", maintain_order=True)


def holds(words: pl.Series) -> pl.Expr:
    content = words.filter(~words.is_in(["my", "of", *STOPS]))
    return WORDS.list.eval(pl.element().is_in(content.implode())).list.any()


def words_in(terms: pl.DataFrame) -> pl.Series:
    return terms.select(WORDS.explode().unique()).to_series()


def rare_relatives(telling: pl.Series, vectors: Vocab) -> pl.Series:
    """The words, however rare, whose vectors are close to that of a sensitive word."""
    words = [word for word in wordfreq.iter_wordlist("en") if vectors.has_vector(word)]
    known, wanted = (
        normalize(torch.tensor(np.stack([vectors.get_vector(word) for word in group])))
        for group in (words, telling)
    )
    nearest = torch.cat([(part @ wanted.T).amax(1) for part in known.split(10_000)])
    return pl.Series(words).filter((nearest > RELATED).numpy())


def vocabulary(labels: pl.DataFrame, vectors: Vocab) -> pl.DataFrame:
    """word and zipf: common English words, those of the labels and lists, and their relatives."""
    sure = words_in(pl.DataFrame({"term": read_sensitive(DATA)[WITHHOLD]}))
    telling = pl.concat([words_in(labels.filter(~IS_PLAIN, IS_WORD, ~pl.col("is_alone"))), sure])
    common = [
        word
        for word in wordfreq.top_n_list("en", COMMON_WORDS)
        if vectors.has_vector(word) or wordfreq.zipf_frequency(word, "en") >= SURE_ZIPF
    ]
    words = pl.concat([pl.Series(common), words_in(labels), sure, rare_relatives(telling, vectors)])
    words = words.filter(words.str.contains("^[a-z]+$")).unique().sort()
    zipf = pl.Series([round(10 * wordfreq.zipf_frequency(word, "en")) for word in words])
    # So that `ocd` is found inside #ocdawareness, and `ex` inside #exmormon.
    floor = pl.when(words.is_in(SHORT_WORDS)).then(LEAST_WHEN_SHORT[2])
    floor = floor.when(words.is_in(telling.implode())).then(LEAST_WHEN_SHORT[3]).otherwise(1)
    special = pl.DataFrame({"word": ["<nothing>", "<unknown>"], "zipf": [0, 0]})
    return pl.concat([special, pl.select(word=words, zipf=pl.max_horizontal(zipf, floor))])


def collected(
    said: pl.DataFrame, named: pl.DataFrame, labels: pl.DataFrame, suspects: pl.Series
) -> pl.DataFrame:
    """The tweets' and the dictionary's phrases, and whether each `is_worth` the teacher's time.

    It is if it holds a suspect word or, unless it was said only once, a word of a sensitive label.
    """
    phrases = pl.concat([said, named], how="diagonal").unique(
        "term", keep="last", maintain_order=True
    )
    is_near = holds(words_in(labels.filter(~IS_PLAIN))) & pl.col("uses").ne_missing(1)
    return phrases.select("term", is_worth=holds(suspects) | is_near)


def tweet_phrases(tweets: pl.Series, table: pl.DataFrame) -> pl.DataFrame:
    """Each `term` of two or three words side by side, hashtags split, and its `uses`."""
    words = read_words(tweets, dict(table.iter_rows()))
    word = pl.col("word")
    known = word.is_in(table["word"].implode()) & ~word.is_in(STOPS)
    kept = words.lower.to_frame("word").select(pl.when(known).then(word).otherwise(pl.lit(BREAK)))
    texts = Coded(kept.to_series(), words.ids, words.offsets).join()
    phrases = texts.str.extract_all(r"[a-z]+(?: [a-z]+){1,2}").explode().drop_nulls()
    return phrases.alias("term").value_counts(name="uses").sort("term")


def dictionary_phrases(wordnet: Path, table: pl.DataFrame) -> pl.DataFrame:
    """WordNet's compound nouns and names."""
    nouns = [line.partition(" ")[0] for line in (wordnet / "index.noun").read_text().splitlines()]
    terms = pl.DataFrame({"entry": nouns}).select(term=PLAIN_WORDS)
    is_known = WORDS.list.eval(pl.element().is_in(table["word"].implode())).list.all()
    return terms.filter(WORDS.list.len().is_between(2, 4), is_known).unique().sort("term")


def drawn(pool: list[str], term: str, turn: int) -> str:
    """Always the same for a term, so that a new label leaves the others' embeddings in use."""
    return pool[zlib.crc32(f"{turn} {term}".encode()) % len(pool)]


def one_in(count: int, terms: pl.DataFrame) -> pl.Series:
    return terms["term"].filter([zlib.crc32(term.encode()) % count == 0 for term in terms["term"]])


def beside(term: str, pool: list[str], turn: int) -> str:
    word = drawn(pool, term, turn)
    return f"{word} {term}" if turn % 2 else f"{term} {word}"


def variations(labels: pl.DataFrame, pool: list[str]) -> pl.DataFrame:
    """Each sensitive word with a neighbour, and each sensitive phrase with a word replaced."""
    made = []
    for term in labels.filter(~IS_PLAIN, ~HAS_STOP)["term"]:
        words = term.split()
        if len(words) == 1:
            # Common words have more other meanings.
            turns = 12 if wordfreq.zipf_frequency(term, "en") > 3.5 else 2
            made += [beside(term, pool, turn) for turn in range(turns)]
        else:
            for turn in range(2 * len(words)):
                at = turn % len(words)
                made.append(" ".join([*words[:at], drawn(pool, term, turn), *words[at + 1 :]]))
    return pl.DataFrame({"term": made})


def common_words(tweets: pl.Series) -> list[str]:
    """Words to put beside others. Each is there as often as the root of its count."""
    counts = tweets.str.to_lowercase().str.extract_all(r"\b[a-z]{2,}\b").explode().alias("term")
    counted = (
        counts.drop_nulls().value_counts().filter(pl.col("count") >= 20, ~HAS_STOP).sort("term")
    )
    return counted.select(pl.col("term").repeat_by(pl.col("count").sqrt().cast(int)).explode())[
        "term"
    ].to_list()
