"""How many revealing terms are withheld, and how many plain ones: python -m benchmarks.withholding

The file has tabs between the columns term, kind and revealing (1 or 0).
"""

import argparse
from pathlib import Path

import polars as pl

from fieldmarks.tasks.screening.screen import Screen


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
    parser.add_argument("terms", type=Path)
    parser.add_argument("--misses", action="store_true", help="also print each wrong verdict")
    args = parser.parse_args()
    terms = judged(args.terms)
    print(f"{'withheld':<16}{'revealing':<24}plain")
    for (kind,), own in [(("all",), terms), *terms.group_by("kind", maintain_order=True)]:
        revealing, plain = (share(own.filter(revealing=side)) for side in (True, False))
        print(f"{kind:<16}{revealing:<24}{plain}")
    if args.misses:
        wrong = terms.filter(pl.col("is_sensitive") != pl.col("revealing"))
        for term, why in wrong.select("term", "why").iter_rows():
            print(f"{term}: {why or 'shown'}")


if __name__ == "__main__":
    main()
