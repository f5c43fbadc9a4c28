"""Where each tool puts each part of a tweet.

A path is a table's column or a JSON record's keys joined by dots. Paths match whatever their
letter case and punctuation, so `author.userName` is also the column `Author/username`.
`list[key=value].rest` looks in the list's first item that has that value.
"""

from dataclasses import dataclass, field, replace

# Any true value among these fields' paths sets the flag. Other fields take their first value.
FLAGS = ("reply", "repost", "quote", "advert")


@dataclass(frozen=True)
class Format:
    """`fields` lists, best first and separated by spaces, the paths of:

    id, handle, account (the author's id), time, clock (the time of day, where `time` is a date),
    text, original and reposted (a reposted tweet's text and id), kind, the FLAGS, conversation (a
    reply if it is not the id), links (a quote if one leads to another tweet) and edits (the ids
    of every version).
    """

    name: str
    marks: tuple[str, ...]  # A file is of this format if it has all the paths of any one mark.
    fields: dict[str, str] = field(hash=False)
    time_from_id: bool = False  # Its times are local, with no reliable zone.
    escaped_newlines: bool = False
    decoded: bool = False  # Its text has no HTML entities and no `RT @name: `.


def under(prefixes: str, paths: str) -> str:
    """Each path below each prefix."""
    return " ".join(f"{prefix}.{path}" for prefix in prefixes.split() for path in paths.split())


V1_TEXT = "extended_tweet.full_text full_text text"
API_V1 = Format(
    "X API v1.1",
    ("id_str user.screen_name", "id_str user.id_str", "id user.screen_name"),
    {
        "id": "id_str id",
        "handle": "user.screen_name",
        "account": "user.id_str user.id",
        "time": "created_at",
        "text": V1_TEXT,
        "original": under("retweeted_status", V1_TEXT),
        "reply": "in_reply_to_status_id_str in_reply_to_status_id",
        "repost": "retweeted_status.id_str retweeted_status.id",
        "quote": "is_quote_status",
    },
)

ARCHIVE = Format(
    "X archive",
    (),
    {
        "id": "id_str id",
        "time": "created_at",
        "text": "full_text text",
        "reply": "in_reply_to_status_id_str in_reply_to_status_id",
        "links": "entities.urls",
        "edits": "edit_info.initial.editTweetIds edit_info.edit.editControlInitial.editTweetIds",
    },
)


def referenced(kind: str) -> str:
    return f"referenced_tweets[type={kind}] referenced_posts[type={kind}]"


V2_TEXT = "note_tweet.text note_post.text text"
API_V2 = Format(
    "X API v2",
    (
        "edit_history_tweet_ids text",
        "edit_history_post_ids text",
        "id author_id author.username",
        "id referenced_tweets",
        "id referenced_posts",
    ),
    {
        "id": "id",
        "handle": "author.username username",
        "account": "author_id author.id",
        "time": "created_at",
        "text": V2_TEXT,
        "original": under(referenced("retweeted"), V2_TEXT),
        "reply": under(referenced("replied_to"), "id"),
        "repost": under(referenced("retweeted"), "id"),
        "reposted": under(referenced("retweeted"), "id"),
        "quote": under(referenced("quoted"), "id"),
        "edits": "edit_history_tweet_ids edit_history_post_ids",
    },
)

# What a page of API v2 keeps beside its tweets, for them to refer to.
V2_INCLUDES = {
    "users": {"account": "id", "handle": "username"},
    "tweets": {"reposted": "id", "original": V2_TEXT},
    "posts": {"reposted": "id", "original": V2_TEXT},
}

TWARC_CSV = Format(
    "twarc-csv",
    ("referenced_tweets.replied_to.id referenced_tweets.retweeted.id",),
    API_V2.fields
    | {
        "reply": "referenced_tweets.replied_to.id",
        "repost": "referenced_tweets.retweeted.id",
        "quote": "referenced_tweets.quoted.id",
    },
    escaped_newlines=True,
)

SNSCRAPE = Format(
    "snscrape",
    ("user.username rawContent", "user.username renderedContent", "_type user.username content"),
    {
        "id": "id",
        "handle": "user.username",
        "account": "user.id",
        "time": "date",
        "text": "rawContent content",
        "original": under("retweetedTweet", "rawContent content"),
        "reply": "inReplyToTweetId",
        "repost": "retweetedTweet.id",
        "quote": "quotedTweet.id quotedTweet._type",
    },
)

TWINT = Format(
    "twint",
    ("id conversation_id username tweet",),
    {
        "id": "id",
        "handle": "username",
        "account": "user_id",
        "time": "date",
        "clock": "time",
        "text": "tweet",
        "original": "user_rt",
        "conversation": "conversation_id",
        "repost": "retweet",
        "quote": "quote_url",
    },
    time_from_id=True,
)

WEB_TEXT = "note_tweet.note_tweet_results.result.text legacy.full_text"
WEB_REPOST = "legacy.retweeted_status_result.result legacy.retweeted_status_result.result.tweet"
WEB_FIELDS = {
    "id": "rest_id",
    "handle": under("core.user_results.result", "core.screen_name legacy.screen_name"),
    "account": "legacy.user_id_str core.user_results.result.rest_id",
    "time": "legacy.created_at",
    "text": WEB_TEXT,
    "original": under(WEB_REPOST, WEB_TEXT),
    "reply": "legacy.in_reply_to_status_id_str",
    "repost": under(WEB_REPOST, "rest_id"),
    "quote": "legacy.is_quote_status quoted_status_result.result.__typename",
    "advert": "promoted",
}
WEB_CLIENT = Format(
    "Zeeschuimer or 4CAT",
    ("rest_id legacy.full_text", "tweet.rest_id tweet.legacy.full_text"),
    # A tweet with restricted visibility comes in one more wrapper.
    {name: f"{paths} {under('tweet', paths)}" for name, paths in WEB_FIELDS.items()},
)

APIFY = Format(
    "Apify",
    ("author.userName isReply", "author.userName isRetweet", "author.userName twitterUrl"),
    {
        "id": "id",
        "handle": "author.userName",
        "account": "author.id",
        "time": "createdAt",
        "text": "fullText text",
        "original": under("retweeted_tweet retweet", "fullText text"),
        "reply": "isReply inReplyToId",
        "repost": "isRetweet retweeted_tweet.id retweet.id",
        "quote": "isQuote",
    },
)

FIELDMARKS = Format(
    "Fieldmarks",
    ("tweet_id user_id handle kind text",),
    {
        "id": "tweet_id",
        "handle": "handle",
        "account": "user_id",
        "time": "created_at",
        "text": "text",
        "kind": "kind",
    },
    decoded=True,
)

NAMES = "screen_name username handle"
TABLE = Format(
    "table",
    (),
    {
        "id": "tweet_id post_id status_id id_str twitter_id id",
        "handle": "screen_name user_screen_name author_screen_name handle twitter_handle "
        f"author_handle user_handle author_username {under('user author', NAMES)} "
        "username author user account from_user acct author_name name",
        "account": "user_id_str user_id author_id account_id user.id author.id",
        "time": "created_at tweet_created tweet_created_at created_at_utc posted_at published_at "
        "datetime timestamp tweet_date date_created date created posted published time",
        "clock": "time",
        "text": "full_text tweet_text text tweet raw_content tweet_content content post_text body "
        "tweets message post status",
        "reply": "is_reply in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id "
        "in_reply_to_id in_response_to_tweet_id reply_to_status_id in_reply_to_user_id "
        "in_reply_to_screen_name",
        "repost": "is_retweet is_repost retweeted_status_id retweeted_tweet_id retweeted_tweet",
        "quote": "is_quote is_quote_status is_quote_tweet quoted_status_id quoted_tweet",
        "kind": "kind",
    },
)

SENTIMENT140 = replace(TABLE, name="Sentiment140")
SENTIMENT140_HEADER = ["polarity", "id", "date", "query", "user", "text"]

# The first whose mark a file has is its format. Any other file is a TABLE.
FORMATS = (FIELDMARKS, WEB_CLIENT, API_V1, TWARC_CSV, SNSCRAPE, APIFY, TWINT, API_V2)

# Keys under which a JSON record may hold its tweet, or a list of them.
WRAPPERS = ("data", "tweet", "tweets", "statuses", "posts", "items", "results", "records")
# A JSON record with one of these keys and no tweet is a notice, not a fault.
NOTICES = frozenset(
    "meta errors search_metadata noResults delete limit scrub_geo status_withheld user_withheld "
    "disconnect warning friends event".split()
)
DELETED_ID = ("delete.status.id_str", "delete.status.id", "data.delete.tweet.id")
