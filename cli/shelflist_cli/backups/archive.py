"""The backup file. It holds messages, not a server's storage, so any version of NATS can take it.

Inside gzip: a line that names the format and its version; then parts, each a line of JSON that
gives its kind, name and size, that many bytes and a line feed; then a part of kind `end`, which
holds the SHA-256 of all that came before it.
"""

import gzip
import hashlib
import os
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO, Literal, NamedTuple

import msgspec

from shelflist_runtime.errors import ShelflistError

VERSION = 1
MAX_PART_BYTES = 64 << 20  # The most that NATS lets a message be.

Kind = Literal["origin", "file", "secret", "fact", "answer", "end"]

_TITLE = re.compile(rb"Shelflist backup ([0-9]{1,6})\n")
_MAX_LINE_BYTES = 8192
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, msgspec.DecodeError, UnicodeError)


class Part(NamedTuple):
    kind: Kind
    name: str  # A message's subject, a file's name or a secret's key.
    body: bytes


class _Label(msgspec.Struct, frozen=True):
    kind: Kind
    name: str
    size: Annotated[int, msgspec.Meta(ge=0, le=MAX_PART_BYTES)]


class DamagedBackupError(ShelflistError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} is damaged: {cause}. Copy it again, or use another backup.")


@contextmanager
def writing(path: Path) -> Iterator[Callable[[Part], None]]:
    """Yield a function that adds a part. The file appears only if the block ends well."""
    with _replacing(path) as file, gzip.GzipFile("", "wb", 4, file, mtime=0) as packed:
        digest = hashlib.sha256()

        def write(data: bytes) -> None:
            digest.update(data)
            packed.write(data)

        write(b"Shelflist backup %d\n" % VERSION)
        yield lambda part: write(_framed(part))
        write(_ending(digest.hexdigest()))


def read_parts(file: BinaryIO, path: Path) -> Iterator[Part]:
    """Yield the parts from the start. They are known to be sound only once the last has come."""
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file) as packed:
            yield from _checked_parts(packed, path)
    except _DAMAGE as error:
        cause = "it is cut short" if isinstance(error, EOFError) else "its contents have changed"
        raise DamagedBackupError(path, cause) from error
    except OSError as error:
        raise ShelflistError(f"Cannot read {path}: {error.strerror}. Check its disk.") from error


def is_backup(path: Path) -> bool:
    """Say whether the file begins as a backup of any version does."""
    with suppress(*_DAMAGE), gzip.open(path) as packed:
        return bool(_TITLE.fullmatch(packed.readline(_MAX_LINE_BYTES)))
    return False


def _framed(part: Part) -> bytes:
    label = msgspec.json.encode(_Label(part.kind, part.name, len(part.body)))
    return b"%b\n%b\n" % (label, part.body)


def _ending(sha256: str) -> bytes:
    return _framed(Part("end", "sha256", sha256.encode()))


def _checked_parts(packed: gzip.GzipFile, path: Path) -> Iterator[Part]:
    title = packed.readline(_MAX_LINE_BYTES)
    if not (named := _TITLE.fullmatch(title)):
        raise DamagedBackupError(path, "it does not begin as a Shelflist backup does")
    if int(named[1]) > VERSION:
        raise ShelflistError(f"A newer Shelflist wrote {path}. Upgrade Shelflist on this host.")
    digest = hashlib.sha256(title)
    while True:
        line = packed.readline(_MAX_LINE_BYTES)
        label = msgspec.json.decode(line, type=_Label)
        body = packed.read(label.size + 1)
        if label.kind == "end":
            break
        digest.update(line + body)
        yield Part(label.kind, label.name, body[:-1])
    if line + body != _ending(digest.hexdigest()) or packed.read(1):
        raise DamagedBackupError(path, "its checksum is wrong")


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """A temporary file is readable by its owner alone from its first moment."""
    descriptor, draft = tempfile.mkstemp(".part", ".shelflist-", path.parent)
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Not every network file system can.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
