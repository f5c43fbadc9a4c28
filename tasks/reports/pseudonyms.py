"""Tables with pseudonyms in place of users, and without the tags that would name them."""

import hmac
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from tempfile import NamedTemporaryFile

import polars as pl

from ..errors import UserError
from ..ranking.keys import squash
from ..ranking.screen import word_runs
from ..workspace import Workspace

KEY_BYTES = 32
# A handle this long is telling even inside a longer word; a word this long, inside a handle.
LONG_HANDLE, LONG_WORD = 5, 4
HANDLE_COLUMNS = {"user_id": "handle", "other_id": "other_handle"}
TAG_COLUMNS = ("tag", "word", "other")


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


def pieces_of(tags: pl.Series) -> pl.DataFrame:
    """A row for each `tag` and `piece` of it: the whole, and each run of its words."""
    runs = pl.Series([[tag, *word_runs(tag).split()] for tag in tags], dtype=pl.List(pl.String))
    pieces = pl.DataFrame({"tag": tags, "piece": runs}).explode("piece")
    return pieces.with_columns(squash(pl.col("piece"))).unique()


@dataclass(frozen=True)
class Veil:
    """`own` holds user_id and tag where the tag is part of that user's handle."""

    key: bytes
    hidden: pl.Series
    own: pl.DataFrame

    @classmethod
    def over(cls, key: bytes, handles: pl.DataFrame, tags: pl.DataFrame) -> "Veil":
        """`handles` has user_id and handle, old ones too; `tags` has user_id and tag."""
        # Without its server: `wren` of wren.bsky.social or wren@example.social.
        handles = handles.with_columns(squash(pl.col("handle").str.replace(r"[.@].*", "")))
        names = handles.filter(pl.col("handle") != "")["handle"].unique()
        tags, piece = tags.select("user_id", "tag").unique(), pl.col("piece")
        pieces = pieces_of(tags["tag"].unique())
        long_names = pl.lit(names.filter(names.str.len_chars() >= LONG_HANDLE)).implode()
        naming = pieces.filter(piece.is_in(names.implode()) | piece.str.contains_any(long_names))
        is_telling = (piece.str.len_chars() >= LONG_WORD) | (piece == squash(pl.col("tag")))
        own = (
            tags.join(pieces.filter(is_telling), on="tag")
            .join(handles, on="user_id")
            .filter(pl.col("handle").str.contains(piece, literal=True))
            .select("user_id", "tag")
            .unique()
        )
        # Where a tag is mostly its holders' own name, a list for the whole corpus tells too.
        holders = own.group_by("tag").len("own").join(tags.group_by("tag").len(), on="tag")
        personal = holders.filter(2 * pl.col("own") >= pl.col("len"))
        return cls(key, pl.concat([naming["tag"], personal["tag"]]).unique(), own)

    def without_names(self, table: pl.DataFrame) -> pl.DataFrame:
        hidden = self.hidden.implode()
        for column in set(TAG_COLUMNS) & set(table.columns):
            table = table.filter(~pl.col(column).is_in(hidden))
            if "user_id" in table.columns:
                own = self.own.rename({"tag": column})
                table = table.join(own, on=own.columns, how="anti", maintain_order="left")
        if "tags" in table.columns:
            tags = pl.col("tags").list.filter(~pl.element().is_in(hidden))
            table = table.with_columns(tags, name=tags.list.head(3).list.join(", "))
        return table.drop("shared", strict=False)

    def cover(self, table: pl.DataFrame) -> pl.DataFrame:
        table = self.without_names(table)
        for column in HANDLE_COLUMNS.keys() & set(table.columns):
            ids = table[column].unique()
            veiled = pl.Series([pseudonym(user_id, self.key) for user_id in ids], dtype=pl.String)
            new = pl.col(column).replace(ids, veiled)
            names = [name for name in (column, HANDLE_COLUMNS[column]) if name in table.columns]
            table = table.with_columns(new.alias(name) for name in names)
        # The order of the real ids would give away that of the handles.
        return table.sort("user_id", maintain_order=True) if "user_id" in table.columns else table
