"""The three classes of slang of Wu, Zhang and Ostendorf, section 3.1."""

from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from .lists import DATA, Line, read_lines

EXPANDED = ("content", "function")


@dataclass
class Slang:
    """`meanings` maps lower-case slang to its expansion, or to nothing if it is separable.

    `kept` spellings are real words in exactly that case, and are never touched.
    """

    meanings: dict[str, str] = field(default_factory=dict)
    kept: set[str] = field(default_factory=set)

    def add(self, line: Line) -> None:
        left, equals, meaning = (part.strip() for part in line.text.partition("="))
        words = left.replace(",", " ").replace("’", "'").split()
        line.require_section(*EXPANDED, "separable", "keep")
        if line.section in EXPANDED and not (words and meaning):
            raise line.error("write it as `slang = meaning`.")
        if line.section not in EXPANDED and equals:
            raise line.error(f"words under [{line.section}] take no `= meaning`.")
        for word in words:
            if line.section == "keep":
                self.kept.add(word)
                if word.islower():
                    self.meanings.pop(word, None)
            else:
                self.meanings[word.lower()] = meaning
                self.kept -= {word, word.upper(), word.title()}

    def expand(self, word: pl.Expr) -> pl.Expr:
        meaning = word.str.to_lowercase().replace_strict(self.meanings, default=word)
        return pl.when(word.is_in(list(self.kept))).then(word).otherwise(meaning)


def load_slang(extra: Path | None = None) -> Slang:
    """The shipped table, then the user's own, whose entries win."""
    slang = Slang()
    for path in filter(None, [DATA / "slang.txt", extra]):
        for line in read_lines(path):
            slang.add(line)
    return slang
