"""`fieldmarks search`."""

import argparse
from typing import Any

from ...tasks.errors import UserError
from ...tasks.workspace import Workspace
from ..terminal import printable
from . import add_command
from .listing import add_limit, counted

# As in the macro search_tweets.
MOST_RANKED, LONGEST_QUERY = 10_000, 300


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "search", search)
    parser.add_argument("words", nargs="+", metavar="WORD", help="words, #hashtags or @mentions")
    parser.add_argument("--phrase", action="store_true", help="only side by side, in this order")
    parser.add_argument(
        "--entity", metavar="LABEL", help="only where recognised as PER, LOC, ORG... or ANY"
    )
    add_limit(parser, "tweets", 10)


def search(args: argparse.Namespace) -> None:
    """Find the stored tweets that best match some words, hashtags or an entity."""
    from ...tasks.warehouse.results import open_results, rows

    words = " ".join(args.words).encode(errors="replace").decode()
    if not 0 < len(words.strip(' \t\n",“”')) <= LONGEST_QUERY:
        raise UserError(f"Give some words to search for, {LONGEST_QUERY} characters at most.")
    query = f'"{words}"' if args.phrase else words
    with open_results(Workspace.find(args.workspace)) as db:
        if args.entity:
            check_label(args.entity, [row["label"] for row in rows(db, "audiences/labels")])
        tweets = rows(db, "audiences/search", query=query, label=args.entity, limit=args.limit)
    for tweet in tweets:
        facts = [tweet[name] for name in ("handle", "day", "kind", "label", "tweet_id")]
        print(printable("  ".join(filter(None, facts))))
        print("   ", printable(tweet["text"]))
    total = tweets[0]["total"] if tweets else 0
    found = "At least " * (total == MOST_RANKED) + counted(total, "tweet")
    more = f". These are the best {len(tweets):,}; --limit shows more." * (total > len(tweets))
    print("\n" * bool(tweets) + found + more)


def check_label(label: str, known: list[str]) -> None:
    if not known:
        raise UserError("No entities are stored. Run `fieldmarks ner extract` first.")
    if label.upper() not in ["ANY", *map(str.upper, known)]:
        raise UserError(printable(f"No entity is labelled {label}. Use {', '.join(known)} or ANY."))
