"""Whether words reveal a sensitive attribute. The same rules serve a tag and a whole tweet.

1. The user's own entries decide wherever they apply.
2. Then the shipped ones: sensitive.txt, and the phrases that were labelled for training.
3. The remaining words are judged by their meaning, or by their spelling.
"""

from functools import cache

import numpy as np
import polars as pl

from .lists import ALLOW, ALONE, DATA, read_sensitive
from .meaning import load_network, revealing_words
from .phrases import find_entries, forms_of, index
from .words import Words

# Endings of conditions, operations and drugs, for those too rare or new to be in the word table,
# and abbreviations that only their capitals tell from a plain word.
MEDICAL_SPELLING = (
    r"^(?:PrEP|POTS)$|(?i)..(?:itis|[ae]ctomy|[io]stomy|otomy|plasty|a?emia|algia|opathy|plegia"
    r"|trophia|[cn]oma|[uiz]mab|[ic]tinib|glutide|gliflozin|gliptin|azepam|oxetine|triptan|olol"
    r"|sartan|vastatin|prazole|[oi]mycin|cillin|floxacin|[oa]vir)$"
)


def listed(sections: dict[str, list[str]]) -> pl.DataFrame:
    """entry, section and form, for each form of each entry."""
    rows = [(entry, section) for section, entries in sections.items() for entry in entries]
    return forms_of(pl.DataFrame(rows, {"entry": pl.String, "section": pl.String}, orient="row"))


@cache
def shipped_entries() -> pl.DataFrame:
    labelled = pl.read_parquet(DATA / "labelled.parquet")
    return index(pl.concat([listed(read_sensitive(DATA)), labelled], how="diagonal"))


def reach(spans: pl.DataFrame, place: str) -> pl.Expr:
    """The furthest end of the spans that start at or before the place in that column, or 0."""
    ordered = spans.sort("start")
    ends = pl.concat([pl.Series([0]), ordered["end"].cum_max()])
    return pl.lit(ends).gather(pl.lit(ordered["start"]).search_sorted(pl.col(place), side="right"))


def outside(found: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """The rows that no one span covers whole."""
    return found.filter(reach(spans, "start") < pl.col("end"))


def find_listed(words: Words, indexed: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The entries that withhold, unless an allowed one covers them, and those that allow."""
    found = find_entries(words, indexed)
    start, end = found["start"].to_numpy(), found["end"].to_numpy()
    is_alone = pl.Series(words.are_breaks(start - 1) & words.are_breaks(end))
    found = found.filter((pl.col("section") != ALONE) | is_alone)
    allowed = found.filter(section=ALLOW)
    return outside(found, allowed), allowed


def medical_words(words: Words) -> pl.DataFrame:
    start = np.flatnonzero(words.written.str.contains(MEDICAL_SPELLING).to_numpy()[words.ids])
    return pl.DataFrame({"start": start, "end": start + 1, "word": words.at(start)})


def shipped_findings(words: Words) -> pl.DataFrame:
    """`why` for each thing that is revealed, and the `first` and `last` place that it rests on."""
    named, plain = find_listed(words, shipped_entries())
    source = pl.coalesce("labelled as " + pl.col("subject"), pl.lit("on the shipped list"))
    meant = pl.format("'{}' reads as {} here, with a chance of {}", "word", "subject", "chance")
    span = {"first": pl.col("start"), "last": pl.col("end") - 1}
    findings = [
        named.select(**span, why=pl.format("'{}' is {}", "entry", source)),
        outside(revealing_words(words, load_network()), plain).select("first", "last", why=meant),
        outside(medical_words(words), plain).select(
            **span, why=pl.format("'{}' is spelled like a medical term", "word")
        ),
    ]
    return pl.concat(findings)


def judge(words: Words, own: dict[str, list[str]]) -> pl.DataFrame:
    """text (its number), is_sensitive and why, for each text that is withheld or allowed.

    `own` has the user's entries, by section.
    """
    found = shipped_findings(words).with_columns(is_sensitive=True)
    if any(own.values()):
        named, allowed = find_listed(words, index(listed(own)))
        why = pl.format("'{}' is under [{}] in your sensitive.txt", "entry", "section")
        columns = {"first": pl.col("start"), "why": why, "is_sensitive": pl.col("section") != ALLOW}
        untouched = found.filter(reach(allowed, "last") <= pl.col("first")).drop("last")
        found = pl.concat([named.select(**columns), untouched, allowed.select(**columns)])
    text = pl.Series(words.text_of(found["first"].to_numpy()), dtype=pl.UInt32)
    return found.select("is_sensitive", "why", text=text).unique("text", keep="first")
