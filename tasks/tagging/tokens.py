"""A shard's tagged tweets as a table of integers, a token a row."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..concepts.matching import Texts
from ..concepts.meaning import Meaning, read_meaning
from ..screening.screen import Screen
from ..text.coded import Coded, split_at_gaps


@dataclass(frozen=True)
class Tokens:
    """`table` has user, tweet, word, stem (0 unless a candidate), pos and after_gap.

    Users, tweets, words and stems are numbered in sorted order. Sums and ties therefore come out
    the same, whichever other users share the shard and however its rows arrived. `replies` has
    user, words and marks, for those users' replies to others.
    """

    tweets: pl.DataFrame
    users: pl.DataFrame
    words: pl.Series
    stems: pl.Series
    table: pl.DataFrame
    replies: pl.DataFrame

    def texts(self) -> Texts:
        offsets = np.concatenate([[0], self.tweets["pos"].str.len_bytes().cum_sum()])
        words = Coded(self.words, self.table["word"].to_numpy(), offsets)
        return Texts(words, ~self.table["after_gap"].to_numpy(), self.tweets["marks"])

    def meanings(self, screen: Screen) -> tuple[Meaning, Meaning]:
        """Of the tweets, and of the replies, which have no POS tags."""
        replies = Texts.of(self.replies)
        return (
            read_meaning(self.texts(), self.tweets["user"], self.are_names(), screen),
            read_meaning(replies, self.replies["user"], np.zeros_like(replies.joined), screen),
        )

    def are_names(self) -> np.ndarray:
        """Whether each token is a proper noun with a capital."""
        capital = self.words.str.contains(r"^\p{Lu}").gather(self.table["word"])
        return (capital & (self.table["pos"] == ord("P"))).to_numpy()


def in_order(coded: Coded, first: pl.Series) -> tuple[pl.Series, np.ndarray]:
    vocabulary = pl.concat([first, coded.vocabulary]).unique().sort()
    return vocabulary, coded.spread(vocabulary.search_sorted(coded.vocabulary))


def read_tokens(analysed: pl.DataFrame) -> Tokens:
    tweets = (
        analysed.filter(pl.col("pos") != "")
        .sort("user_id", "tweet_id")
        .with_columns(user=pl.col("user_id").rle_id())
    )
    users = tweets.select("user", "user_id", "handle").unique("user", maintain_order=True)
    coded, joined = split_at_gaps(tweets["words"])
    empty = pl.Series([""])
    words, word_ids = in_order(coded, empty)
    stems, stem_ids = in_order(Coded.split(tweets["stems"]), empty)
    rows = coded.rows()
    columns = {
        "user": tweets["user"].to_numpy()[rows],
        "tweet": rows,
        "word": word_ids,
        "stem": stem_ids,
        "pos": np.frombuffer(tweets["pos"].str.join("").item().encode(), np.uint8),
        "after_gap": ~joined,
    }
    replies = analysed.filter("is_context", pl.col("words") != "").join(users, on="user_id")
    replies = replies.sort("user", "tweet_id").select("user", "words", "marks")
    return Tokens(tweets, users, words, stems, pl.DataFrame(columns), replies)
