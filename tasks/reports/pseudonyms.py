"""Tables with pseudonyms in place of users, and only what many users have in common."""

import hmac
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from tempfile import NamedTemporaryFile

import polars as pl

from ..core.errors import UserError
from ..screening.keys import squash
from ..text.hashtags import split_words
from ..workspace import Workspace

KEY_BYTES = 32
# A handle this long is telling even inside a longer word; a word this long, inside a handle.
LONG_HANDLE, LONG_WORD = 5, 4
LONGEST_RUN = 4
# An interest, a community or a row of totals is exported only if it has this many users.
FEWEST_USERS = 10


def secret_key(workspace: Workspace) -> bytes:
    """Made once and never published, so that hashing known handles reverses no pseudonym."""
    path = workspace.private / "pseudonyms.key"
    if not path.exists():
        workspace.private.mkdir(exist_ok=True)
        with NamedTemporaryFile(dir=workspace.private) as draft, suppress(FileExistsError):
            draft.write(secrets.token_bytes(KEY_BYTES))
            draft.flush()
            os.link(draft.name, path)
    if len(key := path.read_bytes()) < KEY_BYTES:
        raise UserError(f"{path} is damaged. Restore it, or delete it to get new pseudonyms.")
    return key


def pseudonym(user_id: str, key: bytes) -> str:
    return "u" + hmac.new(key, user_id.encode(), "sha256").hexdigest()[:16]


def word_runs(tag: str) -> list[str]:
    """Every run of a tag's words, including those inside a hashtag."""
    words = [word for part in tag.split() for word in split_words(part)]
    ends = range(1, len(words) + 1)
    return ["".join(words[a:b]) for b in ends for a in range(max(0, b - LONGEST_RUN), b)]


def pieces_of(tags: pl.Series) -> pl.DataFrame:
    """A row for each `tag` and `piece` of it: the whole, and each run of its words."""
    runs = pl.Series([[tag, *word_runs(tag)] for tag in tags], dtype=pl.List(pl.String))
    pieces = pl.DataFrame({"tag": tags, "piece": runs}).explode("piece")
    return pieces.with_columns(squash(pl.col("piece"))).unique()


def without_names(tags: pl.DataFrame, handles: pl.DataFrame) -> pl.DataFrame:
    """Leave out the tags that hold anybody's handle, or are part of their own user's.

    `tags` has user_id and tag; `handles` has user_id and handle, old ones too.
    """
    # Without its server: `wren` of wren.bsky.social or wren@example.social.
    handles = handles.with_columns(squash(pl.col("handle").str.replace(r"[.@].*", "")))
    names = handles.filter(pl.col("handle") != "")["handle"].unique()
    pieces, piece = pieces_of(tags["tag"].unique()), pl.col("piece")
    long_names = pl.lit(names.filter(names.str.len_chars() >= LONG_HANDLE)).implode()
    naming = pieces.filter(piece.is_in(names.implode()) | piece.str.contains_any(long_names))
    is_telling = (piece.str.len_chars() >= LONG_WORD) | (piece == squash(pl.col("tag")))
    own = (
        tags.join(pieces.filter(is_telling), on="tag")
        .join(handles, on="user_id")
        .filter(pl.col("handle").str.contains(piece, literal=True))
    )
    return tags.join(naming, on="tag", how="anti").join(own, on=["user_id", "tag"], how="anti")


def is_shared(column: str) -> pl.Expr:
    """In a table with a row for each user and value."""
    return pl.len().over(column) >= FEWEST_USERS


@dataclass(frozen=True)
class Veil:
    """`interests` has user_id and tag for those that may be exported."""

    key: bytes
    interests: pl.DataFrame

    @classmethod
    def over(cls, key: bytes, handles: pl.DataFrame, interests: pl.DataFrame) -> Veil:
        unnamed = without_names(interests.filter(is_shared("tag")), handles)
        return cls(key, unnamed.filter(is_shared("tag")))

    def of_users(self, table: pl.DataFrame) -> pl.DataFrame:
        """Sorted afresh: the order of real ids would give away handles, and that of tags, ranks."""
        ids = table["user_id"].unique()
        veiled = pl.Series([pseudonym(user_id, self.key) for user_id in ids], dtype=pl.String)
        name = pl.col("user_id").replace(ids, veiled)
        return table.select(name, name.alias("handle"), pl.exclude("user_id")).sort(pl.all())

    def user_tags(self) -> pl.DataFrame:
        return self.of_users(
            self.interests.select("user_id", method=pl.lit("interests"), tag="tag")
        )

    def users(self, table: pl.DataFrame) -> pl.DataFrame:
        community = pl.when(is_shared("community")).then("community")
        return self.of_users(table.select("user_id", community))

    def totals(self, table: pl.DataFrame) -> pl.DataFrame:
        """Of a table whose rows count `users`, and have a `tag` or a community's `tags`."""
        shown, table = (
            self.interests["tag"].implode(),
            table.filter(pl.col("users") >= FEWEST_USERS),
        )
        if "tag" in table.columns:
            return table.filter(pl.col("tag").is_in(shown))
        tags = pl.col("tags").list.filter(pl.element().is_in(shown))
        return table.with_columns(tags, name=tags.list.head(3).list.join(", "))
