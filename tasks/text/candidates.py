"""POS tags and candidate stems for cleaned words, packed as the warehouse stores them."""

from functools import cache
from itertools import pairwise

import numpy as np
import polars as pl
import Stemmer

from .coded import Coded
from .lists import DATA, read_words
from .tagger import Tagger

# One letter a token. The `tokens` view spells them out again.
POS_LETTERS = {
    "ADJ": "J", "ADP": "A", "ADV": "R", "AUX": "U", "CCONJ": "C", "DET": "D", "INTJ": "I",
    "NOUN": "N", "NUM": "M", "PART": "T", "PRON": "O", "PROPN": "P", "PUNCT": "Q", "SCONJ": "S",
    "SYM": "Y", "VERB": "V", "X": "X",
}  # fmt: skip
CANDIDATE_LETTERS = np.frombuffer(b"NPJ", np.uint8)
UNITS = "st|nd|rd|th|s|[ap]m?|[kmbxh]|bn|hrs?|mins?|km|kg|lbs?|ft|mph|yrs?"
QUANTITY = rf"(?i)^\d[\d.,:/]*(?:{UNITS})?(?:-.*)?$"
CODE_NAME = r"^\p{Lu}[\p{L}-]*\d+$|^#."
MAX_LETTERS = 60


@cache
def stop_words() -> tuple[list[str], list[str]]:
    """The stop words, and the names in capitals that only look like one."""
    words = read_words(DATA / "stop_words.txt")
    return [word for word in words if word.islower()], [word for word in words if word.isupper()]


def stem_words(words: pl.Series) -> pl.Series:
    """Each word's Porter stem, or an empty string if it can never be a candidate."""
    stops, names = stop_words()
    word, lower = pl.col("word"), pl.col("word").str.to_lowercase()
    bare = word.str.strip_prefix("#")
    table = words.to_frame("word").select(
        pl.when(bare.str.contains(r"^(?:\p{L}\.)+\p{L}\.?$"))
        .then(bare.str.replace_all(".", "", literal=True))
        .otherwise(bare)
    )
    stems = Stemmer.Stemmer("porter", 0).stemWords(table.select(lower).to_series().to_list())
    length = word.str.len_chars()
    unfit = lower.is_in(stops) | ~length.is_between(2, MAX_LETTERS) | word.str.contains(QUANTITY)
    return table.select(
        pl.when(word.is_in(names))
        .then(word)
        .when(unfit | ~word.str.contains(r"\p{L}") | word.str.contains("^'|^n't$"))
        .then(pl.lit(""))
        .when(length == 2)
        .then(lower)
        .otherwise(pl.Series(stems, dtype=pl.String))
    ).to_series()


def without_gaps(words: Coded) -> Coded:
    return words.keep(words.spread(words.vocabulary != ""))


def tag_candidates(words: pl.Series, tagger: Tagger) -> pl.DataFrame:
    """`pos`, a letter a word, and `stems`, where a word that is no candidate has an empty one.

    Hashtags and names such as `F1` or `U-17` are proper nouns whatever the tagger says: its
    treebanks call them symbols or numbers.
    """
    rows = without_gaps(Coded.split(words))
    tags = tagger.tag_words(rows)
    codes = [ord(POS_LETTERS.get(tag, "X")) for tag in tags.vocabulary]
    letters = np.array(codes, np.uint8)[tags.ids]
    is_name = rows.spread(rows.vocabulary.str.contains(CODE_NAME))
    letters[is_name & ~np.isin(letters, CANDIDATE_LETTERS)] = ord("P")
    stems = pl.concat([stem_words(rows.vocabulary), pl.Series([""])])
    stem_ids = np.where(np.isin(letters, CANDIDATE_LETTERS), rows.ids, len(stems) - 1)
    text, bounds = letters.tobytes().decode(), rows.offsets.tolist()
    pos = [text[start:end] for start, end in pairwise(bounds)]
    return pl.DataFrame(
        {
            "pos": pl.Series(pos, dtype=pl.String),
            "stems": Coded(stems, stem_ids, rows.offsets).join(),
        }
    )
