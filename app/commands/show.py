"""`fieldmarks show`."""

import argparse
from textwrap import shorten
from typing import Any

from ...tasks.workspace import Workspace
from ..terminal import printable, table
from . import add_command
from .listing import NOT_TAGGED, USER_HELP, counted

METHODS = ("interests", "tfidf", "textrank")
Row = dict[str, Any]


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "show", show)
    parser.add_argument("handle", metavar="HANDLE", help=USER_HELP)
    parser.add_argument("--method", choices=METHODS, help="only this method's tags, with scores")
    parser.add_argument(
        "--tweets",
        type=int,
        default=1,
        metavar="N",
        help="tweets shown for each interest (default: 1)",
    )


def show(args: argparse.Namespace) -> None:
    """Show a user's tags, and the tweets behind them."""
    from ...tasks.warehouse.results import find_users, open_results, rows

    with open_results(Workspace.find(args.workspace)) as db:
        for user in find_users(db, args.handle):
            tags = rows(db, "results/user_tags", user_id=user["user_id"])
            by_method = {name: [tag for tag in tags if tag["method"] == name] for name in METHODS}
            print(*map(printable, describe(user)), "", sep="\n")
            if args.method in ("tfidf", "textrank"):
                print_scores(by_method[args.method])
                continue
            evidence = rows(db, "results/user_evidence", user_id=user["user_id"])
            print_interests(by_method["interests"], evidence, user, args.tweets)
            if tags and not args.method:
                print_paper_methods(by_method, rows(db, "results/english_users")[0]["users"])


def describe(user: Row) -> list[str]:
    name = f"{user['handle']} ({user['platform']}, id {user['user_id']})"
    if user["is_english"] is None:
        return [name, NOT_TAGGED]
    figures = {"English": "english_score", "entropy": "entropy", "σ": "rank_stddev"}
    known = [f"{label} {user[key]:.2f}" for label, key in figures.items() if user[key] is not None]
    facts = ", ".join([counted(user["usable_tweets"], "usable tweet"), *known])
    return [name, facts, *filter(None, [user["note"]])]


def print_scores(tags: list[Row]) -> None:
    cells = [(tag["rank"], tag["tag"], f"{tag['score']:.4f}", tag["count"]) for tag in tags]
    print(table(["rank", "tag", "score", "count"], cells))


def link(user: Row, tweet_id: str) -> str:
    """A tweet's address where its id gives one, and otherwise the id."""
    is_on_x = user["platform"] == "x" and tweet_id.isdigit() and len(tweet_id) > 9
    return f"https://x.com/i/status/{tweet_id}" if is_on_x else tweet_id


def print_interests(tags: list[Row], evidence: list[Row], user: Row, most: int) -> None:
    for tag in tags:
        tweets = [tweet for tweet in evidence if tweet["rank"] == tag["rank"]]
        support = f"confidence {tag['score']:.2f}, {counted(len(tweets), 'tweet')}"
        print(printable(f"{tag['rank']:>2}. {tag['tag']} ({support})"))
        for tweet in tweets[: max(most, 0)]:
            text = shorten(tweet["text"], 110, placeholder="…")
            print(printable(f"      {text} [{link(user, tweet['tweet_id'])}]"))


def print_paper_methods(by_method: dict[str, list[Row]], english_users: int) -> None:
    why = "with one English user" if english_users == 1 else "every user has these words, so"
    print()
    for method in ("tfidf", "textrank"):
        tags = ", ".join(tag["tag"] for tag in by_method[method])
        print(printable(f"{method + ':':<10}{tags or f'none ({why} every IDF is zero)'}"))
