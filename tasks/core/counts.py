"""What runs count. Code and SQL use the keys; summaries and the table `runs` show the labels."""

from enum import StrEnum
from typing import Any


class Count(StrEnum):
    TWEETS_STORED = "tweets in the workspace"
    TWEETS_USED = "tweets used for tags"
    REPLIES_LEFT_OUT = "left out: replies"
    FOREIGN_LEFT_OUT = "left out: non-English"
    REPOSTS_LEFT_OUT = "left out: reposts"
    DATES_LEFT_OUT = "left out: outside the dates"
    ENGLISH_USERS = "English users"
    FOREIGN_USERS = "non-English users"
    USERS_WITH_TAGS = "users with tags"
    TAGS_WITHHELD = "sensitive tags withheld"
    TWEETS_TAGGED = "tweets POS-tagged in this run"
    USERS_RANKED = "users ranked in this run"

    RECORDS_READ = "records read"
    TWEETS_ADDED = "tweets added"
    REPLIES_ADDED = "replies among them"
    DUPLICATES = "duplicates"
    UNREADABLE_RECORDS = "unreadable records"
    OTHER_RECORDS = "records that are not tweets"
    FORGOTTEN_LEFT_OUT = "left out as forgotten, deleted or edited"
    STORED_REMOVED = "stored tweets removed"
    KNOWN_FILES = "files already imported"
    INBOX_TAKEN_BACK = "inbox files left out, as taken back"
    INBOX_UNREAD = "inbox files that could not be read"

    ACCOUNTS_FETCHED = "accounts fetched"
    ACCOUNTS_FAILED = "accounts that could not be fetched"
    ACCOUNTS_UNFOLLOWED = "accounts unfollowed"
    TWEETS_FETCHED = "tweets fetched"
    TWEETS_WITHDRAWN = "stored tweets removed after an edit or an opt-out"
    DOLLARS_SPENT = "dollars spent on X, at most"
    REFRESH_BUDGET = "dollars that refreshes may spend on X"

    USERS_FORGOTTEN = "users forgotten"
    NAMES_NOT_FOUND = "names not found"
    IMPORTS_UNDONE = "imports taken back"
    USERS_REMOVED = "users removed"
    TWEETS_REMOVED = "tweets removed"
    TEXTS_REMOVED = "labelled texts removed"
    ITEMS_REMOVED = "items removed"
    ANSWERS_REMOVED = "answers removed"

    ITEMS_ADDED = "items added"
    ANSWERS_ADDED = "answers added"
    ANSWERS_REPLACED = "answers replaced"
    ANSWERS_KNOWN = "answers already imported"
    ANSWERS_REPEATED = "answers repeated"
    ANSWERS_SKIPPED = "answers skipped"
    ANSWERS_REJECTED = "answers rejected"
    ANSWERS_UNREADABLE = "answers unreadable"
    GOLD_ADDED = "gold answers added"
    SPANS_REPAIRED = "spans repaired"
    SPANS_LEFT_OUT = "spans left out"
    TEXTS_FORGOTTEN = "texts left out as forgotten"
    ITEMS = "items"
    ITEMS_UNANSWERED = "items without a usable answer"
    ANSWERS = "answers"
    WORKERS = "workers"
    SPAMMERS = "workers flagged as spam"
    CONSENSUS_ENTITIES = "consensus entities"

    TRAINING_SENTENCES = "sentences to train on"
    HELD_OUT_SENTENCES = "sentences held out"
    HELD_OUT_F1 = "held-out F1"
    TWEETS_READ = "tweets read"
    ENTITIES_FOUND = "entities found"
    TWEETS_QUEUED = "tweets queued"


DOLLARS = {Count.DOLLARS_SPENT, Count.REFRESH_BUDGET}


def counted(row: dict[str, Any]) -> dict[Count, int]:
    """A query's columns, which are named by key. A NULL is left out."""
    return {Count[key.upper()]: count for key, count in row.items() if count is not None}
