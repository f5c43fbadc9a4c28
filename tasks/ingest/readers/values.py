"""Ids, handles, flags and text, as tools and spreadsheets spell them."""

import ast
import html
import re
import unicodedata
import warnings

import polars as pl

MISSING = ["", "none", "null", "nan", "na", "n/a", "#n/a", "<na>"]
FALSE = [*MISSING, "false", "f", "no", "n", "0", "0.0", "-1", "[]", "{}", "falsch", "faux", "falso"]

# Stands for bytes that the file's encoding cannot hold. Unicode never assigns it.
UNDECODABLE = "\uffff"

ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
X_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
# What `mend` changes, bar the entities above: the few texts that match are sent through Python.
UNUSUAL = (
    r"&(?:#|[A-Zb-fh-km-z]|a[^m]|[lg][^t])|^b['\x22]|"
    r"[\x00\r\u0300-\u036f\u1161-\u11c2\u3099\u309a\uffff]"
)


def is_true(value: pl.Expr) -> pl.Expr:
    return value.str.strip_chars().str.to_lowercase().is_in(FALSE).not_().fill_null(False)


def exact_ids(ids: pl.Series) -> pl.Series:
    """Ids without the marks that guard them from spreadsheets; null where the digits are lost."""
    if ids.cast(pl.UInt64, strict=False).null_count() == ids.null_count():
        return ids
    bare = ids.str.strip_chars().str.replace(r"""^(?:="|'|ID:?\s?)?(\d+)(?:[.,]0+|"|')?$""", "$1")
    lost = bare.str.contains(r"^\d(?:[.,]\d+)?[eE]\+?\d\d$|^#\w*[!?#]$")
    return bare.set(lost | bare.str.to_lowercase().is_in(MISSING), None)


def bare_handle(handle: pl.Expr) -> pl.Expr:
    """`@name`, or a link to the profile, as `name`."""
    link = r"^(?:@|https?://(?:www\.|mobile\.)?(?:twitter|x)\.com/)(\w+)/?$"
    return handle.str.strip_chars().str.replace(link, "$1").str.normalize("NFC").replace("", None)


def decode_text(texts: pl.Series, *, entities: bool) -> pl.Series:
    """Text as its author typed it. Entities are decoded once: `&amp;lt;` becomes `&lt;`."""
    unusual = texts.str.contains(UNUSUAL).arg_true()
    mended = [mend(text, entities=entities) for text in texts.gather(unusual)]
    decoded = texts.str.replace_many(X_ENTITIES) if entities else texts.clone()
    if mended:
        decoded = decoded.scatter(unusual, pl.Series(mended, dtype=pl.String))
    return decoded.str.strip_chars()


def mend(text: str, *, entities: bool) -> str:
    if entities:
        # Not html.unescape alone, which would also decode the `&copy=1` of a link.
        text = ENTITY.sub(lambda match: html.unescape(match[0]), _from_bytes_literal(text))
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text).replace("\x00", ""))


def _from_bytes_literal(text: str) -> str:
    """Undo `writerow([text.encode()])`, with which many collecting scripts saved `b'…'`."""
    if not re.fullmatch(r"""b'(?:[^'\\]|\\.)*+'|b"(?:[^"\\]|\\.)*+\"""", text):
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(text), "utf-8")
    except SyntaxError, ValueError:
        return text
