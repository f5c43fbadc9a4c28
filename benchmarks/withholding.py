"""How many revealing terms are withheld, and how many plain ones: python -m benchmarks.withholding

Its own list, data/sensitive_terms.tsv, is model-labelled. A file has tabs
between the columns term, kind and revealing (1 or 0).
"""

import argparse
from pathlib import Path

import polars as pl

from fieldmarks.tasks.concepts.table import load_concepts
from fieldmarks.tasks.screening.keys import tag_key, tag_keys
from fieldmarks.tasks.screening.lists import DATA, entries
from fieldmarks.tasks.screening.screen import Screen
from fieldmarks.tasks.text.lists import read_lines
from tests.corpus import ROOT

TERMS = Path(__file__).with_name("data") / "sensitive_terms.tsv"


def unseen(terms: pl.DataFrame) -> pl.DataFrame:
    """Those that are in no training label, shipped list or name of a concept."""
    paths = ROOT / "training/labels/sensitive.txt", DATA / "sensitive.txt"
    known = [entry for path in paths for line in read_lines(path) for entry in entries(line)]
    keys = tag_keys(known + load_concepts()["name"].to_list())
    return terms.filter(~tag_key(pl.col("term")).is_in(keys))


def judged(path: Path) -> pl.DataFrame:
    terms = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)
    terms = terms.with_columns(pl.col("revealing").str.strip_chars().cast(pl.Int8) == 1)
    verdicts = Screen().verdicts(terms["term"])
    return terms.join(verdicts, left_on="term", right_on="tag", maintain_order="left")


def share(terms: pl.DataFrame) -> str:
    withheld = terms["is_sensitive"].sum()
    return f"{withheld} of {len(terms)} ({withheld / len(terms):.1%})" if len(terms) else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terms", type=Path, nargs="?", default=TERMS)
    parser.add_argument("--misses", action="store_true", help="also print each wrong verdict")
    args = parser.parse_args()
    terms = judged(args.terms)
    print(f"{'withheld':<16}{'revealing':<24}plain")
    groups = [(("all",), terms), (("unseen",), unseen(terms))]
    for (kind,), own in [*groups, *terms.group_by("kind", maintain_order=True)]:
        revealing, plain = (share(own.filter(revealing=side)) for side in (True, False))
        print(f"{kind:<16}{revealing:<24}{plain}")
    if args.misses:
        wrong = terms.filter(pl.col("is_sensitive") != pl.col("revealing"))
        for term, why in wrong.select("term", "why").iter_rows():
            print(f"{term}: {why or 'shown'}")


if __name__ == "__main__":
    main()
