"""What the Stanza tagger makes of a word alone.

Tagging each token in its sentence was no more accurate, and far slower.
"""

import numpy as np
import polars as pl

from ..spans.spans import Ints
from ..text.coded import Coded, as_arrow
from ..text.tagger import load_tagger
from .word_table import WordTable

UPOS = "ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT VERB".split()
# The word table holds the tagger's answer for these forms of each of its words.
FORMS = (str.lower, str.capitalize, str.upper)


def run_tagger(words: pl.Series) -> Ints:
    """Each word's place in UPOS, or one past its end for any other tag."""
    coded = Coded.encode(as_arrow(words), np.ones(len(words), int))
    count = len(coded.vocabulary)
    tags = load_tagger().tag_words(Coded(coded.vocabulary, np.arange(count), np.arange(count + 1)))
    places = np.array([UPOS.index(x) if x in UPOS else len(UPOS) for x in tags.vocabulary])
    return places[tags.ids][coded.ids]


def parts_of_speech(words: pl.Series, table: WordTable) -> np.ndarray:
    """A row per word, with a 1 under its tag."""
    lower = words.str.to_lowercase()
    rows = np.array([table.rows.get(word, -1) for word in lower.to_list()], int)
    capitalised = lower.str.head(1).str.to_uppercase() + lower.str.slice(1)
    is_form = np.array([words == form for form in (lower, capitalised, lower.str.to_uppercase())])
    tags = table.tags[rows, is_form.argmax(0)]
    if (unlisted := (rows < 0) | ~is_form.any(0)).any():
        # Most are mentions and hashtags, which the tagger knows by their first character.
        tags[unlisted] = run_tagger(words.filter(unlisted).str.replace(r"^([@#])\w.*", "${1}name"))
    return np.eye(len(UPOS) + 1, len(UPOS), dtype=np.float32)[tags]
