"""Which tweets are about a workspace's own categories: those with its words, or words like them."""

import numpy as np
import polars as pl

from ..screening.keys import tag_key
from ..text.clean import clean
from ..text.hashtags import readable
from ..text.lexicon import load_lexicon
from ..text.slang import load_slang
from .aliases import bare, bare_words, inflected
from .matching import Texts, find_forms, index_of
from .own_categories import OwnCategory

# A word of an example tweet counts if it is this likely to name an interest.
TOPICAL = 0.3
# From the cosine with the category's words at which another word starts to count, to where it
# counts in full; and the chance that it then gives.
LIKENESS, LIKE_CHANCE = (0.55, 0.85), 0.5
# The chances that the name gives, a listed phrase, and a listed word that is common (by Zipf).
NAME_CHANCE, PHRASE_CHANCE, COMMON_CHANCE, COMMON = 0.9, 0.7, 0.35, 4.0
# In the timeline of someone with this many clear tweets, a doubtful one is as good as clear.
CLEAR, DOUBTFUL, CLEAR_TWEETS = 55, 30, 2


def known(words: pl.Series) -> pl.DataFrame:
    """word, with its row of the lexicon, in order."""
    keys = words.to_frame("word").with_columns(key=tag_key(pl.col("word")))
    return keys.join(load_lexicon().table, on="key", how="left", maintain_order="left")


def centre(category: OwnCategory) -> np.ndarray:
    """The direction of its phrases and its examples' topical words, the odd ones out discounted."""
    tweets = pl.DataFrame({"text": ["", *category.tweets], "kind": "original"})
    said = known(Texts.of(clean(tweets, load_slang())).words.vocabulary).filter(
        pl.col("topic") >= TOPICAL
    )
    listed = known(pl.Series(category.phrases))
    parts = known(listed.filter(pl.col("index").is_null())["word"].str.split(" ").explode())
    rows = pl.concat([listed, parts, said])["index"].drop_nulls().to_numpy()
    vectors = load_lexicon().vectors[rows]
    total = np.maximum(vectors @ vectors.sum(0), 0) ** 2 @ vectors
    return total / max(float(np.linalg.norm(total)), 1e-9)


def word_chances(words: pl.Series, directions: np.ndarray) -> np.ndarray:
    """A row per word and a column per category. A hashtag counts as its best sure word."""
    inside = [[word, *readable(word).split()] if word[:1] == "#" else [word] for word in words]
    vectors = load_lexicon().vectors
    parts = known(pl.Series(inside).explode())
    likeness = (vectors @ directions.T)[parts["index"].fill_null(len(vectors) - 1).to_numpy()]
    most = np.where(parts["zipf"].fill_null(0) >= COMMON, COMMON_CHANCE, LIKE_CHANCE)
    chances = np.interp(likeness, LIKENESS, (0, 1)) * most[:, None]
    starts = np.cumsum([0, *map(len, inside)])[:-1]
    return np.maximum.reduceat(chances, starts)


def listed_chances(texts: Texts, own: list[OwnCategory]) -> pl.DataFrame:
    """start, number (the category's) and chance, wherever a listed phrase stands."""
    rows = [
        (number, phrase, phrase == x.name) for number, x in enumerate(own) for phrase in x.phrases
    ]
    listed = pl.DataFrame(rows, ["number", "phrase", "is_name"], orient="row")
    is_common = known(listed["phrase"])["zipf"].fill_null(0) >= COMMON
    chance = (
        pl.when("is_name")
        .then(NAME_CHANCE)
        .when(is_common)
        .then(COMMON_CHANCE)
        .otherwise(PHRASE_CHANCE)
    )
    listed = listed.with_columns(chance=chance, is_ambiguous=False)
    spellings = bare_words(listed["phrase"]), bare(pl.col("phrase"))
    forms = pl.concat(listed.with_columns(form=form) for form in spellings).filter(
        pl.col("form") != ""
    )
    index = index_of(pl.concat([forms, inflected(forms).filter(~pl.col("is_ambiguous"))]))
    return find_forms(texts.words, texts.joined, index).select("start", "number", "chance")


def classify_own(texts: Texts, users: pl.Series, own: list[OwnCategory]) -> pl.DataFrame:
    """tweet, number and points. Each distinct word of a tweet adds its own chance."""
    by_word = word_chances(texts.words.vocabulary, np.array([*map(centre, own)]))
    word, number = np.nonzero(by_word)
    alike = pl.DataFrame({"word": word, "number": number, "chance": by_word[word, number]})
    tokens = pl.DataFrame({"tweet": texts.words.rows(), "word": texts.words.ids.astype(np.int64)})
    listed = listed_chances(texts, own)
    found = [tokens.join(alike, on="word"), listed.hstack(tokens[listed["start"]]).drop("start")]
    chances = (
        pl.concat(found, how="diagonal")
        .group_by("tweet", "number", "word")
        .agg(pl.max("chance"))
        .group_by("tweet", "number")
        .agg(points=(100 - 100 * (1 - pl.col("chance").sort()).product()).round().cast(pl.Int32))
    )
    points = pl.col("points")
    is_keen = (points >= CLEAR).sum().over(users.gather(chances["tweet"]), "number") >= CLEAR_TWEETS
    return chances.with_columns(
        points=pl.when(is_keen, points >= DOUBTFUL).then(points.clip(CLEAR)).otherwise(points)
    )
