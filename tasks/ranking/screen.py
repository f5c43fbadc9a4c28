"""Which tags may be published: the block list, the merge list and the sensitive attributes."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ..text.hashtags import split_words
from ..text.lists import Line, read_lines
from .keys import squash, tag_key, tag_keys

DATA = Path(__file__).parent / "data"
SECTIONS = ("withhold", "withhold alone", "allow")
LONGEST_ENTRY = 4
# How many tags past the last rank are scored, to take the places of withheld ones.
SPARE = 25


def word_runs(tag: str) -> str:
    """Every run of a tag's words, including those inside a hashtag, with spaces between runs."""
    words = [word for part in tag.split() for word in split_words(part)]
    ends = range(1, len(words) + 1)
    return " ".join("".join(words[a:b]) for b in ends for a in range(max(0, b - LONGEST_ENTRY), b))


@dataclass(frozen=True)
class Screen:
    """The lists hold keys (keys.py). `merged` gives the tag to show for each of its names."""

    blocked: list[str]
    merged: dict[str, str]
    withhold: list[str]
    withhold_alone: list[str]
    allow: list[str]

    def contents(self) -> list[object]:
        return list(vars(self).values())

    def depth(self, top: int) -> int:
        """How many tags to score so that `top` are left after screening."""
        return top + SPARE + len(self.blocked)

    def verdicts(self, tags: pl.Series) -> pl.DataFrame:
        """tag, is_blocked and is_sensitive for each distinct tag."""
        distinct = tags.unique().to_frame("tag")
        # Splitting hashtags is slow, so first rule out those without an entry's letters.
        letters = pl.lit([key.removesuffix("y") for key in self.withhold], pl.List(pl.String))
        suspects = distinct.filter(squash(pl.col("tag")).str.contains_any(letters))
        runs = pl.Series(map(word_runs, suspects["tag"]), dtype=pl.String).str.split(" ")
        found = suspects.with_columns(run=runs).explode("run").with_columns(tag_key(pl.col("run")))
        named = found.filter(pl.col("run").is_in(self.withhold))["tag"].implode()
        allowed = found.filter(pl.col("run").is_in(self.allow))["tag"].implode()
        key = tag_key(pl.col("tag"))
        listed = pl.col("tag").is_in(named) | key.is_in(self.withhold + self.withhold_alone)
        return distinct.with_columns(
            is_blocked=key.is_in(self.blocked),
            is_sensitive=listed & ~pl.col("tag").is_in(allowed) & ~key.is_in(self.allow),
        )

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
            .drop("is_blocked", "is_sensitive")
        )


def entries(line: Line) -> list[str]:
    return [entry.strip() for entry in line.text.split(",") if entry.strip()]


def sensitive_lists(folder: Path) -> dict[str, list[str]]:
    """The shipped entries and the workspace's, by section."""
    lists: dict[str, list[str]] = {section: [] for section in SECTIONS}
    for path in (DATA / "sensitive.txt", folder / "sensitive.txt"):
        for line in read_lines(path):
            line.require_section("", *SECTIONS)
            lists[line.section or "withhold"] += entries(line)
    return lists


def read_merges(path: Path) -> dict[str, str]:
    merged: dict[str, str] = {}
    for line in read_lines(path):
        tag, equals, others = (part.strip() for part in line.text.partition("="))
        if not (tag and equals and others):
            raise line.error("write it as `tag = other name, another name`.")
        for name in filter(None, (name.strip().lower() for name in [tag, *others.split(",")])):
            if merged.setdefault(name, tag) != tag:
                raise line.error(f"{name!r} is already merged into {merged[name]!r}.")
    return merged


def load_screen(folder: Path, *, keep_sensitive: bool) -> Screen:
    blocked = [entry for line in read_lines(folder / "block.txt") for entry in entries(line)]
    lists = sensitive_lists(folder)
    withhold, alone, allow = ([] if keep_sensitive else tag_keys(lists[name]) for name in SECTIONS)
    return Screen(tag_keys(blocked), read_merges(folder / "merge.txt"), withhold, alone, allow)
