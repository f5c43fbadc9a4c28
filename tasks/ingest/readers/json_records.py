"""Reading JSON records in bulk. Only those that yield no tweet are looked at one by one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import mode
from typing import Any

import orjson
import polars as pl

from ..options import ImportOptions
from .batch import Batch
from .formats import API_V2, DELETED_ID, NOTICES, TABLE, V2_INCLUDES, WRAPPERS, Format
from .json_paths import Keys, leaves, read_path, struct_of, value_at
from .json_text import Records, as_line, parse
from .layout import Paths, field_columns, find_paths, recognise, require_columns, require_one_author

SAMPLE_RECORDS = 100
SAMPLE_BYTES = 100_000
TEXT_KEYS = TABLE.fields["text"].split()


@dataclass(frozen=True)
class Shape:
    """Where some records keep their tweets' fields."""

    format: Format
    wrapper: str | None
    is_list: bool
    paths: Paths
    keys: dict[str, Keys]  # Of each path.
    sample: dict[str, list[Any]]  # The values seen at each path.

    @property
    def is_page(self) -> bool:
        return self.format is API_V2 and self.wrapper == "data"


def read_json(
    parts: Iterable[Records], options: ImportOptions, format: Format | None = None
) -> Iterator[Batch]:
    checked = False
    for records in parts:
        shape = _shape_of(records, options, format)
        if shape.sample and not checked:
            require_columns(shape.paths, list(shape.sample), options)
            require_one_author(shape.paths, shape.sample, options)
            checked = True
        # A file may mix formats, so what one shape leaves is tried with a shape of its own.
        while True:
            batch, left = _read(records, shape)
            yield batch
            if not left.texts:
                break
            records, shape = left, _shape_of(left, options, format)


def _shape_of(records: Records, options: ImportOptions, format: Format | None) -> Shape:
    values = _sample(records)
    wrappings = [_wrapping(value) for value in values]
    wrapper, is_list = mode(wrappings) if values else (None, False)
    alike = [value for value, it in zip(values, wrappings, strict=True) if it == (wrapper, is_list)]
    inner = [value[wrapper] for value in alike] if wrapper else alike
    sample: dict[Keys, list[Any]] = {}
    for tweet in inner:
        for one in tweet[:SAMPLE_RECORDS] if isinstance(tweet, list) else [tweet]:
            for path, value in leaves(one):
                sample.setdefault(path, []).append(value)
    branches = {path[:depth] for path in sample for depth in range(1, len(path))}
    keys = {".".join(path): path for path in sample if path not in branches}
    seen = {name: sample[path] for name, path in keys.items()}
    format = format or recognise(keys)
    if format is TABLE and wrapper == "data" and "author_id" in keys:
        format = API_V2
    # A sample can lack a rare key. A known format is read at all of its paths.
    optional = format.fields.keys() if format is not TABLE else ("id", "time")
    unseen = [path for field in optional for path in format.fields[field].split()]
    keys |= {path: tuple(path.split(".")) for path in unseen if (path,) not in branches}
    paths = _every_spelling(find_paths(format, keys, options.columns()), format, options)
    return Shape(format, wrapper, is_list, paths, keys, seen)


def _every_spelling(paths: Paths, format: Format, options: ImportOptions) -> Paths:
    """Paths into lists differ only by their filter, which name matching ignores."""
    filtered = {
        field: wanted.split()
        for field, wanted in format.fields.items()
        if "[" in wanted and field not in options.columns()
    }
    return paths | filtered


def _sample(records: Records) -> list[dict[str, Any]]:
    """Some records from all over the block, or the first few that are not notices."""
    wanted = min(
        SAMPLE_RECORDS, 1 + SAMPLE_BYTES // len(max(records.texts[:10], key=len, default=b" "))
    )
    step = max(1, len(records.texts) // wanted)
    for texts in (records.texts[::step], records.texts):
        values = []
        for text in texts:
            with suppress(ValueError):
                if isinstance(value := parse(text), dict) and not _is_notice(value):
                    values.append(value)
            if len(values) > 2 * wanted:
                break
        if values:
            return values
    return []


def _wrapping(value: dict[str, Any]) -> tuple[str | None, bool]:
    """The key under which the record holds its tweet, if any, and whether it holds a list."""
    if not value.keys() & {"text", "full_text", "rest_id"}:
        for key in WRAPPERS:
            inner = value.get(key)
            if isinstance(inner[0] if inner and isinstance(inner, list) else inner, dict):
                return key, isinstance(inner, list)
    return None, False


def _is_notice(value: dict[str, Any]) -> bool:
    if _deleted_id(value):
        return True
    holds_tweets = any(value.get(key) for key in WRAPPERS)
    empty_page = any(value.get(key) == [] for key in WRAPPERS)
    is_bare = len(value) <= 4 and not any(isinstance(value.get(key), str) for key in TEXT_KEYS)
    return not holds_tweets and is_bare and (empty_page or bool(value.keys() & NOTICES))


def _deleted_id(value: dict[str, Any]) -> str | None:
    return next((str(found) for path in DELETED_ID if (found := value_at(value, path))), None)


def _read(records: Records, shape: Shape) -> tuple[Batch, Records]:
    """The tweets that `shape` finds, and the records that may be tweets of another shape."""
    records, rows = _rows(records, shape)
    batch = Batch(rows, shape.format, unreadable=records.unreadable)
    authors = [pl.col(name).is_not_null() for name in ("handle", "account") if name in rows]
    complete = pl.col("text").is_not_null() & pl.any_horizontal(authors or [True])
    found = rows.filter(complete)["record"]
    everything = pl.int_range(len(records.texts), dtype=pl.UInt32, eager=True)
    left, settled = Records(), []
    for number in everything.filter(~everything.is_in(found.implode())):
        value = None
        with suppress(ValueError):
            value = parse(records.texts[number])
        if isinstance(value, dict) and _is_notice(value):
            batch.passed_over += 1
            batch.deleted += filter(None, [_deleted_id(value)])
        elif len(found):
            left.add(records.lines[number], records.texts[number])
        else:
            continue  # No shape fits it: `tidy` will say what it lacks.
        settled.append(number)
    batch.rows = rows.filter(~pl.col("record").is_in(settled)) if settled else rows
    return batch, left


def _rows(records: Records, shape: Shape) -> tuple[Records, pl.DataFrame]:
    """The records that are valid JSON, and a row for each of their tweets."""
    used = [shape.keys[name] for names in shape.paths.values() for name in names]
    tweet = struct_of(used or [("text",)])
    schema: dict[str, Any] = dict(tweet.to_schema())
    if shape.wrapper:
        schema = {shape.wrapper: pl.List(tweet) if shape.is_list else tweet}
    if shape.is_page:
        schema["includes"] = pl.Struct({key: pl.List(_included(key)) for key in V2_INCLUDES})
    records, table = _parse_all(records, schema)
    tweets = table.with_row_index("#")
    if shape.wrapper and shape.is_list:
        tweets = tweets.select("#", shape.wrapper).explode(shape.wrapper, empty_as_null=True)
    start = pl.col(shape.wrapper) if shape.wrapper else None
    rows = tweets.select(
        pl.col("#").alias("record"),
        pl.lit(pl.Series("line", records.lines, pl.Int64)).gather("#"),
        *field_columns(shape.paths, lambda name: read_path(shape.keys[name], start)),
    )
    if "text" not in rows:
        rows = rows.with_columns(text=pl.lit(None, pl.String))
    return records, _with_includes(rows, table) if shape.is_page else rows


def _parse_all(records: Records, schema: dict[str, Any]) -> tuple[Records, pl.DataFrame]:
    """Polars stops at one broken line and skips blank ones, so those are then taken out."""
    if not any(map(bytes.isspace, records.texts)):
        with suppress(pl.exceptions.PolarsError):
            return records, _parse(records, schema)
    valid = Records(unreadable=records.unreadable)
    for line, text in zip(records.lines, records.texts, strict=True):
        if not text.isspace() and not text.startswith((b"```", b"//")):
            try:
                valid.add(line, _valid_line(text))
            except ValueError as error:
                valid.unreadable.append((line, str(error)))
    return valid, _parse(valid, schema)


def _valid_line(text: bytes) -> bytes:
    try:
        orjson.loads(text)  # As strict as Polars, and much quicker than mending.
    except orjson.JSONDecodeError:
        return as_line(parse(text))
    return text


def _parse(records: Records, schema: dict[str, Any]) -> pl.DataFrame:
    if not records.texts:
        return pl.DataFrame(schema=schema)
    # With ignore_errors, a value of another shape than expected is null.
    return pl.read_ndjson(
        records.joined or b"".join(records.texts), schema=schema, ignore_errors=True
    )


def _included(key: str) -> pl.Struct:
    paths = " ".join(V2_INCLUDES[key].values()).split()
    return struct_of(tuple(path.split(".")) for path in paths)


def _with_includes(rows: pl.DataFrame, pages: pl.DataFrame) -> pl.DataFrame:
    """Fill in authors' handles and reposted texts from each tweet's own page."""
    for key, fields in V2_INCLUDES.items():
        on, wanted = fields
        if on not in rows or wanted not in rows:
            continue
        items = pages.select(pl.col("includes").struct.field(key)).with_row_index("record")
        paths = {field: names.split() for field, names in fields.items()}
        columns = field_columns(paths, lambda name: read_path(tuple(name.split(".")), pl.nth(1)))
        known = items.explode(key).select("record", *columns).unique(["record", on])
        rows = rows.join(known, on=["record", on], how="left", maintain_order="left")
        rows = rows.with_columns(pl.coalesce(wanted, f"{wanted}_right")).drop(f"{wanted}_right")
    return rows
