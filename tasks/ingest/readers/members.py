"""The files in folders and zips, and their bytes, unpacked within the limits."""

import errno
import io
import re
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import pyarrow as pa

from ...core.errors import UserError
from ...core.whole_files import sha256
from . import limits

CODECS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"BZh9": "bz2"}
HIDDEN = re.compile(r"\.[^.]|~\$|__MACOSX|(?i:readme|licen[cs]e)(?:\.md|\.txt)?$")
MEASURED_BYTES = 10 * limits.MB
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ParseError, NotImplementedError, UnicodeError)


@dataclass(frozen=True)
class Member:
    """A file on disk, or inside a zip."""

    name: str
    open: Callable[[], IO[bytes]]
    disk_file: Path  # The file that holds it.
    digest: Callable[[], str]  # The SHA-256 of that file.
    depth: int = 0
    # Sizes unpacked from `disk_file` so far. Shared by its members, so that many cannot add up.
    unpacked: Counter[str] = field(default_factory=Counter)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def allowance(self) -> int:
        """How many bytes it may unpack to."""
        return max(limits.FREE_EXPANSION_BYTES, limits.EXPANSION * self.disk_file.stat().st_size)

    def count_unpacked(self, size: int) -> None:
        self.unpacked["bytes"] += size
        if self.unpacked["bytes"] > self.allowance():
            raise _too_packed()


@contextmanager
def naming(member: Member) -> Iterator[None]:
    """Put the file's name before any message, and make one of a library's complaint."""
    try:
        yield
    except UserError as error:
        named = str(error).startswith(member.name)
        raise error if named else type(error)(f"{member.name}: {error}") from None
    except (*DAMAGE, pa.ArrowException, OSError) as error:
        # Arrow reports damage as an OSError with no number, and zipfile as a bad seek.
        if getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise
        raise UserError(f"{member.name}: it is damaged or cut short ({error}).") from None


def disk_member(path: Path) -> Member:
    @cache
    def digest() -> str:
        return sha256(path)

    name = str(path).encode(errors="surrogateescape").decode(errors="replace")
    return Member(name, lambda: path.open("rb"), path, digest)


def folder_members(folder: Path) -> list[Member]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [disk_member(path) for path in paths if is_visible(path.relative_to(folder).parts)]


def zip_members(member: Member, packed: zipfile.ZipFile) -> list[Member]:
    depth = _deeper(member)
    return [
        replace(
            member,
            name=f"{member.name}/{entry.filename}",
            open=partial(_open_entry, packed, entry),
            depth=depth,
        )
        for entry in sorted(packed.infolist(), key=lambda entry: entry.filename)
        if not entry.is_dir() and is_visible(PurePosixPath(entry.filename).parts)
    ]


def is_visible(parts: tuple[str, ...]) -> bool:
    """False for hidden files, read-mes, and what macOS and Excel leave beside real files."""
    return not any(map(HIDDEN.match, parts))


def _open_entry(packed: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise UserError("it is protected by a password. Unzip it first.")
    return packed.open(entry)


def open_zip(member: Member, stack: ExitStack) -> zipfile.ZipFile:
    """Sizes can be checked beforehand, as zipfile never reads past an entry's declared size."""
    packed = stack.enter_context(zipfile.ZipFile(stack.enter_context(seekable(member))))
    entries = packed.infolist()
    if len(entries) > limits.ZIP_MEMBERS:
        raise UserError(f"it holds over {limits.ZIP_MEMBERS:,} files, which is the limit.")
    member.count_unpacked(sum(entry.file_size for entry in entries))
    return packed


@contextmanager
def seekable(member: Member) -> Iterator[IO[bytes]]:
    """Zips and Parquet are read from their end, so a packed one is first copied out."""
    with member.open() as stream:
        if not member.depth:
            yield stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            yield copy


def decompressed(member: Member) -> Member:
    """The member itself, or what it unpacks to if it is a gz, zst or bz2 file."""
    head = member.head(4)
    codec = next((name for magic, name in CODECS.items() if head.startswith(magic)), None)
    if codec is None:
        return member

    def unpack() -> IO[bytes]:
        stream = pa.CompressedInputStream(member.open(), codec)
        return io.BufferedReader(_Metered(stream, member.allowance()))

    # Unpacking is far quicker than reading records, so a small file is measured beforehand.
    if member.disk_file.stat().st_size < MEASURED_BYTES:
        with unpack() as stream:
            while size := len(stream.read(limits.MB)):
                member.count_unpacked(size)
    return decompressed(replace(member, open=unpack, depth=_deeper(member)))


def _deeper(member: Member) -> int:
    if member.depth == limits.PACKING_DEPTH:
        raise UserError(f"it is packed more than {limits.PACKING_DEPTH} deep. Unpack it first.")
    return member.depth + 1


def _too_packed() -> UserError:
    return UserError(
        f"it unpacks to over {limits.EXPANSION} times its size, which is the limit. "
        "If it really holds tweets, unpack it first."
    )


class _Metered(io.RawIOBase):
    """A stream that fails once it has given more than its allowance."""

    def __init__(self, stream: pa.NativeFile, allowance: int) -> None:
        self.stream, self.allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self.stream.readinto(buffer)
        except OSError as error:
            raise UserError(f"it is damaged or cut short ({error}). Get a new copy.") from error
        self.allowance -= size
        if self.allowance < 0:
            raise _too_packed()
        return size

    def close(self) -> None:
        self.stream.close()
        super().close()
