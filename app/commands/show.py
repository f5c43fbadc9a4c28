"""`fieldmarks show`."""

from textwrap import shorten
from typing import Any, Literal, get_args

from ...tasks.db.results import find_users, open_results, rows
from ..terminal import counted, print_table, printable
from .options import Here, User

Method = Literal["interests", "tfidf", "textrank"]
NOT_TAGGED = "Not tagged yet. Run `fieldmarks tag`."
Row = dict[str, Any]


def show(
    handle: User, /, *, method: Method | None = None, tweets: int = 1, workspace: Here
) -> None:
    """Show a user's categories and tags, and the tweets behind them.

    Args:
        method: Only this method's tags, with their scores.
        tweets: How many to show for each interest.
    """
    with open_results(workspace) as db:
        for user in find_users(db, handle):
            tags = rows(db, "tagging/user_tags", user_id=user["user_id"])
            by_method = {
                name: [tag for tag in tags if tag["method"] == name] for name in get_args(Method)
            }
            print(*map(printable, describe(user)), "", sep="\n")
            if method in ("tfidf", "textrank"):
                print_scores(by_method[method])
                continue
            print_categories(rows(db, "concepts/of_user", user_id=user["user_id"]))
            evidence = rows(db, "tagging/user_evidence", user_id=user["user_id"])
            print_interests(by_method["interests"], evidence, user, tweets)
            if tags and not method:
                print_paper_methods(by_method, rows(db, "tagging/english_users")[0]["users"])


def describe(user: Row) -> list[str]:
    name = f"{user['handle']} ({user['platform']}, id {user['user_id']})"
    if user["is_english"] is None:
        return [name, NOT_TAGGED]
    figures = {"English": "english_score", "entropy": "entropy", "σ": "rank_stddev"}
    known = [f"{label} {user[key]:.2f}" for label, key in figures.items() if user[key] is not None]
    facts = ", ".join([counted(user["usable_tweets"], "usable tweet"), *known])
    return [name, facts, *filter(None, [user["note"]])]


def print_categories(categories: list[Row]) -> None:
    for row in categories:
        below = f": {', '.join(row['below'])}" if row["below"] else ""
        print(printable(f"{row['share']:>4.0%} {row['category']}{below}"))
    print(end="\n" * bool(categories))


def print_scores(tags: list[Row]) -> None:
    cells = [(tag["rank"], tag["tag"], f"{tag['score']:.4f}", tag["count"]) for tag in tags]
    print_table(["rank", "tag", "score", "count"], cells)


def link(user: Row, tweet_id: str) -> str:
    """A tweet's address where its id gives one, and otherwise the id."""
    is_on_x = user["platform"] == "x" and tweet_id.isdigit() and len(tweet_id) > 9
    return f"https://x.com/i/status/{tweet_id}" if is_on_x else tweet_id


def print_interests(tags: list[Row], evidence: list[Row], user: Row, most: int) -> None:
    for tag in tags:
        tweets = [tweet for tweet in evidence if tweet["rank"] == tag["rank"]]
        support = f"confidence {tag['confidence']:.2f}, {'inferred from ' * tag['is_inferred']}"
        support += counted(len(tweets), "tweet")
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
