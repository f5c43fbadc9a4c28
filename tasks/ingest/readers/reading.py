"""From a path to tweets: finding the files under it, and recognising each by its content."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path, PurePosixPath

import polars as pl

from ...core.encoding import detected_encoding, named_encoding, stray_byte
from ...core.errors import UserError
from ..options import DateOrder, ImportOptions
from . import archive, limits
from .ahead import ahead
from .batch import Batch, Batches, NotTweets, enlarged
from .blocks import text_blocks, whole_lines
from .delimited import read_delimited
from .json_records import read_json
from .json_text import is_json, split_records
from .members import (
    ZIP,
    Member,
    decompressed,
    disk_member,
    folder_members,
    naming,
    open_zip,
    zip_members,
)
from .parquet import read_parquet
from .tidy import tidy
from .times import date_order_shown, is_ambiguous
from .workbook import read_workbook

OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    """One file of records."""

    member: Member
    beside: list[Member]  # The files in its folder.
    is_workbook: bool = False


def sources_in(path: Path, stack: ExitStack) -> list[Source]:
    """The file at `path`, or those in the folder or zip. They can be read while `stack` is open."""
    if path.is_dir():
        return _sources(folder_members(path), stack)
    if not path.is_file():
        problem = "is not an ordinary file" if path.exists() else "does not exist"
        raise UserError(f"{path} {problem}.")
    beside = [disk_member(other) for other in path.parent.glob("*.js")]
    return _unpacked(disk_member(path), beside if path.suffix == ".js" else [], stack)


def _sources(members: list[Member], stack: ExitStack) -> list[Source]:
    folders = defaultdict(list)
    for member in members:
        folders[member.path.parent].append(member)
    wanted = archive.without_private_parts(members)
    return [s for member in wanted for s in _unpacked(member, folders[member.path.parent], stack)]


def _unpacked(member: Member, beside: list[Member], stack: ExitStack) -> list[Source]:
    with naming(member):
        member = decompressed(member)
        if not member.head(4).startswith(ZIP):
            return [Source(member, beside)]
        packed = open_zip(member, stack)
        if "xl/workbook.xml" in packed.namelist():
            if sum(entry.file_size for entry in packed.infolist()) > limits.WORKBOOK_BYTES:
                raise UserError("it is over 1 GB unpacked, which is the limit. Save it as CSV.")
            return [Source(member, beside, is_workbook=True)]
        return _sources(zip_members(member, packed), stack)


def read_tweets(source: Source, options: ImportOptions) -> Batches:
    """The file's tweets, in the columns of `tidy.TWEET`."""

    @cache
    def date_order() -> DateOrder:
        return _date_order(source, options) if options.date_order == "auto" else options.date_order

    with naming(source.member), closing(ahead(_records(source, options))) as batches:
        for batch in _with_authors(batches, source.member, options):
            yield tidy(batch, date_order)


def _records(source: Source, options: ImportOptions) -> Batches:
    member = source.member
    magic = member.head(4)
    if source.is_workbook:
        yield from read_workbook(member, options)
    elif magic == b"PAR1":
        yield from read_parquet(member, options)
    elif magic == OLD_EXCEL:
        raise NotTweets("it is an old or password-protected Office file. Save it as .xlsx or CSV.")
    else:
        yield from _text_records(source, options)


def _encoding(member: Member, named: str) -> str:
    head = member.head(limits.MB)
    if not head.removeprefix(codecs.BOM_UTF8).strip():
        raise NotTweets("it is empty.")
    if named:
        return named_encoding(named)
    if not (encoding := detected_encoding(head)):
        raise NotTweets("it is not a kind of file that holds tweets.")
    if fault := stray_byte(head, encoding):
        raise UserError(
            f"{fault}. Add --encoding utf-8 to keep such records aside, or --encoding cp1252 "
            "if the whole file is in Windows-1252."
        )
    return encoding


def _text_records(source: Source, options: ImportOptions) -> Iterator[Batch]:
    encoding = _encoding(source.member, options.encoding)
    blocks = text_blocks(source.member, encoding)
    first = next(blocks, b"\n")
    blocks = chain([first], blocks)
    if archive.is_archive_part(first):
        yield from archive.read_archive_part(blocks, source.beside, options)
    elif is_json(first):
        yield from enlarged(read_json(split_records(blocks), options))
    else:
        yield from read_delimited(whole_lines(blocks), options)
    if encoding == "cp1252" and not options.encoding:
        yield Batch(notes=[f"read as {encoding}. If letters look wrong, use --encoding."])


def _with_authors(
    batches: Iterator[Batch], member: Member, options: ImportOptions
) -> Iterator[Batch]:
    """Credit a file that has no author column to the option, or else to its name."""
    stem = re.sub(r"(?:\.\w{2,7}){1,2}$", "", PurePosixPath(member.name).name)
    anonymous = None
    for batch in batches:
        has_authors = "handle" in batch.rows or "account" in batch.rows
        if anonymous is None and len(batch.rows):
            anonymous = not has_authors
            if anonymous and not options.author:
                batch.notes.append(f"no author column, so its tweets are {stem}'s (see --author).")
        if anonymous and not has_authors and len(batch.rows):
            batch = replace(
                batch, rows=batch.rows.with_columns(handle=pl.lit(options.author or stem))
            )
        yield batch


def _date_order(source: Source, options: ImportOptions) -> DateOrder:
    """Read ahead for a date that settles the order, wherever in the file it is."""
    example = None
    for batch in _records(source, options):
        rows = batch.rows
        if "time" not in rows or rows["time"].dtype != pl.String:
            continue
        ids = rows["id"] if "id" in rows else rows["time"].clear(len(rows))
        if (order := date_order_shown(rows["time"], ids)) != "auto":
            return order
        unclear = rows.filter(is_ambiguous(rows["time"])).select("line", "time")
        example = example or next(unclear.iter_rows(), None)
    if example is None:
        return "day-first"  # Every date reads alike both ways.
    raise UserError(
        f"the date '{example[1][:40]}' on line {example[0]:,} is ambiguous: it may have the day "
        "or the month first. Add --date-order day-first or --date-order month-first."
    )
