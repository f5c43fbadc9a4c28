"""What may be shown: tags, topics, entities and quoted tweets all ask a Screen."""

from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from .judge import judge, listed
from .keys import tag_key, tag_keys
from .lists import ALONE, WITHHOLD, read_blocked, read_merges, read_sensitive
from .meaning import load_network
from .phrases import find_entries, index
from .words import Words, read_words

# How many tags past the last rank are scored, to take the places of withheld ones.
SPARE = 25


def words_of(texts: pl.Series) -> Words:
    return read_words(texts, load_network().frequencies)


@dataclass(frozen=True)
class Screen:
    """The user's lists. `Screen()` has none, and judges by what is shipped.

    `merged` gives the tag to show for each of its names, and `sensitive` each section's entries.
    """

    blocked: list[str] = field(default_factory=list)
    merged: dict[str, str] = field(default_factory=dict)
    sensitive: dict[str, list[str]] = field(default_factory=dict)
    keep_sensitive: bool = False

    def contents(self) -> list[object]:
        return list(vars(self).values())

    def has_entries(self) -> bool:
        return bool(self.blocked or any(self.sensitive.values()))

    def verdicts(self, terms: pl.Series) -> pl.DataFrame:
        """tag, is_blocked, is_sensitive and why, for each distinct term.

        `why` says what makes it sensitive or what allows it, if anything does.
        """
        distinct = terms.cast(pl.String).drop_nulls().unique(maintain_order=True).alias("tag")
        judged = judge(
            words_of(distinct.head(0) if self.keep_sensitive else distinct), self.sensitive
        )
        is_blocked = tag_key(pl.col("tag")).is_in(tag_keys(self.blocked)) if self.blocked else False
        return (
            distinct.to_frame()
            .with_row_index("text")
            .join(judged, on="text", how="left", maintain_order="left")
            .select("tag", pl.col("is_sensitive").fill_null(False), "why", is_blocked=is_blocked)
        )

    def showable(self, terms: pl.Series) -> pl.Series:
        """Whether each term is neither blocked nor sensitive."""
        hidden = self.verdicts(terms).filter(pl.col("is_blocked") | pl.col("is_sensitive"))
        return ~terms.is_in(hidden["tag"].implode())

    def quotable(self, texts: pl.Series) -> pl.Series:
        """Whether each text holds no blocked word, and nothing that is sensitive.

        The user's entries count anywhere in a text, even those that a tag must match whole.
        """
        words = words_of(texts)
        blocked = find_entries(words, index(listed({WITHHOLD: self.blocked})))
        hidden = words.text_of(blocked["start"].to_numpy()).tolist()
        if not self.keep_sensitive:
            anywhere = self.sensitive.get(WITHHOLD, []) + self.sensitive.get(ALONE, [])
            judged = judge(words, self.sensitive | {WITHHOLD: anywhere})
            hidden += judged.filter("is_sensitive")["text"].to_list()
        return ~pl.int_range(len(texts), eager=True).is_in(hidden)

    def depth(self, top: int) -> int:
        """How many tags to score so that `top` are left after screening."""
        return top + SPARE + len(self.blocked)

    def publishable(self, best: pl.DataFrame, top: int) -> pl.DataFrame:
        """Each user's first `top` tags that may be shown, with their `rank`, and those withheld.

        `best` holds one method's tags in rank order. A withheld tag keeps a row, to be counted,
        but no rank.
        """
        shown = ~pl.col("is_sensitive")
        place = pl.int_range(1, pl.len() + 1).over("user_id")
        return (
            best.join(self.verdicts(best["tag"]), on="tag", maintain_order="left")
            .filter(~pl.col("is_blocked"))
            .filter(shown | (place <= top))
            .with_columns(rank=pl.when(shown).then(shown.cum_sum().over("user_id")))
            .filter(pl.col("rank").fill_null(0) <= top)
            .drop("is_blocked", "is_sensitive", "why")
        )


def load_screen(folder: Path, *, keep_sensitive: bool) -> Screen:
    """The lists in a workspace's folder. Any may be missing."""
    sensitive = read_sensitive(folder)
    return Screen(
        read_blocked(folder),
        read_merges(folder),
        {} if keep_sensitive else sensitive,
        keep_sensitive,
    )
