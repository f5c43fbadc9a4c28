"""`fieldmarks sensitive`."""

import argparse
from pathlib import Path
from textwrap import fill
from typing import Any

from ...tasks.workspace import Workspace
from ..terminal import printable
from . import add_command

BY_MEANING = "Other terms are judged by their meaning. To ask: fieldmarks sensitive 'insulin pump'"


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "sensitive", sensitive)
    parser.add_argument("terms", nargs="*", metavar="TERM", help="a word, 'a phrase' or '#hashtag'")


def sensitive(args: argparse.Namespace) -> None:
    """Say whether each term is withheld and why or, given none, print the lists."""
    folder = Workspace.find(args.workspace).root
    if args.terms:
        print_verdicts(folder, [term.encode(errors="replace").decode() for term in args.terms])
    else:
        print_lists(folder)


def print_lists(folder: Path) -> None:
    from ...tasks.screening.lists import DATA, read_sensitive

    own = read_sensitive(folder)
    for section, shipped in read_sensitive(DATA).items():
        print(f"[{section}]", fill(printable(", ".join(shipped + own[section])), 100), "", sep="\n")
    print(BY_MEANING)


def print_verdicts(folder: Path, terms: list[str]) -> None:
    import polars as pl

    from ...tasks.screening.screen import load_screen

    verdicts = load_screen(folder, keep_sensitive=False).verdicts(pl.Series(terms))
    for row in verdicts.iter_rows(named=True):
        if row["is_blocked"]:
            verdict = "blocked: it is in your block.txt"
        elif row["is_sensitive"]:
            verdict = f"withheld: {row['why']}"
        else:
            verdict = f"shown: {row['why'] or 'nothing in it reads as sensitive'}"
        print(printable(f"{row['tag']} is {verdict}"))
