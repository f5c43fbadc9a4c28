"""What cleaning takes out of a tweet, but still shows an interest: mentions, domains and emoji."""

import polars as pl

# Written before the mention that a tweet starts with, which in a reply is whom it answers.
LEADING = "^"
MARK = "|".join(
    [
        r"@[A-Za-z0-9_]+",
        r"(?:https?://|www\.)[A-Za-z0-9.-]+|[A-Za-z0-9-]+(?:\.[a-z]{2,6})+/",
        r"\p{Extended_Pictographic}",
    ]
)
NOT_MARKS = r"https?://t\.co/\S*|[A-Za-z0-9]@"
AROUND_DOMAIN = r"^(?:https?://)?(?:www\.|m\.)?|[./]+$"


def all_marks(texts: pl.Series) -> pl.Series:
    """The marks of each text, in lower case, with spaces between them."""
    found = texts.str.replace_all(NOT_MARKS, "").str.extract_all(MARK)
    mark = pl.element().str.to_lowercase().str.replace_all(AROUND_DOMAIN, "")
    start = texts.str.starts_with("@").replace_strict({True: LEADING, False: ""})
    return start + found.list.eval(mark).list.join(" ")


def leading_mention(marks: pl.Expr) -> pl.Expr:
    """The handle that the tweet starts with, or null."""
    return marks.str.extract(rf"^\{LEADING}@(\w+)")
