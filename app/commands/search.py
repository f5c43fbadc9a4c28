"""`fieldmarks search`."""

from ...tasks.core.errors import UserError
from ...tasks.db.results import open_results, rows
from ..terminal import counted, printable
from .options import Here, Limit

# As in the macro search_tweets.
MOST_RANKED, LONGEST_QUERY = 10_000, 300


def search(
    words: list[str],
    /,
    *,
    phrase: bool = False,
    entity: str | None = None,
    category: str | None = None,
    limit: Limit = 10,
    workspace: Here,
) -> None:
    """Find the stored tweets that best match some words, hashtags or an entity.

    Args:
        words: Words, #hashtags or @mentions.
        phrase: Only side by side, in this order.
        entity: Only where they were recognised with this label (PER, LOC, ORG...), or ANY.
        category: Only tweets about this category.
    """
    typed = " ".join(words).encode(errors="replace").decode()
    if not 0 < len(typed.strip(' \t\n",“”')) <= LONGEST_QUERY:
        raise UserError(f"Give some words to search for, {LONGEST_QUERY} characters at most.")
    query = f'"{typed}"' if phrase else typed
    with open_results(workspace) as db:
        if entity:
            check_label(entity, [row["label"] for row in rows(db, "audiences/labels")])
        if category and not rows(db, "audiences/category", name=category):
            raise UserError(
                printable(f"There is no category {category!r}. See the table categories.")
            )
        wanted = {"query": query, "label": entity, "category": category}
        tweets = rows(db, "audiences/search", limit=limit, **wanted)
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
