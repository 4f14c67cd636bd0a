"""Listing and reading ZIP, RAR, 7z and tar archives by their contents. Nothing is extracted."""

import errno
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple

from shelflist_media.blame import blaming_contents
from shelflist_media.errors import BadMediaError

MAX_MEMBERS = 50_000
MAX_MEMBER_BYTES = 100_000_000
# Pages and prose pack a few times at best. Past both of these, an archive is a bomb.
MAX_EXPANSION = 100
HARMLESS_BYTES = 250_000_000

_DAMAGED = "The archive is damaged or cut short. Copy or download it again."
_ENCRYPTED = "The archive is protected by a password. Save a copy without one."
# As libarchive names formats and filters. Its "all" would take in some that run other programs.
_SIGNATURES = {
    b"PK": ("zip", "none"),
    b"Rar!\x1a\x07\x00": ("rar", "none"),
    b"Rar!\x1a\x07\x01": ("rar5", "none"),
    b"7z\xbc\xaf\x27\x1c": ("7zip", "none"),
    b"\x1f\x8b": ("tar", "gzip"),
}
_LIBARCHIVE_BLAMES_CONTENTS = (-1, 0, errno.EILSEQ, errno.EINVAL, errno.ENOMEM)


class Member(NamedTuple):
    name: str
    size: int  # As declared, which may be a lie.
    position: int


class Archive:
    """The regular files of an archive, by their paths within it."""

    def __init__(self, file: BinaryIO) -> None:
        """The caller keeps the file open, and closes it."""
        with blaming_contents(_DAMAGED):
            self._reader = _choose_reader(file)
            self._members = _admit(self._reader.members(), os.fstat(file.fileno()).st_size)

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def read(self, name: str, limit: int = MAX_MEMBER_BYTES) -> bytes:
        """Raises `KeyError` when there is no such member."""
        member = self._members[name]
        if member.size <= limit:
            with blaming_contents(_DAMAGED):
                contents = self._reader.read(member, limit + 1)
            if len(contents) <= limit:
                return contents
        raise BadMediaError(
            f"{name!r} in the archive unpacks to over {limit // 10**6} MB. Replace the archive."
        )


class _ZipReader:
    """Goes straight to a member, where libarchive would walk up to it."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def members(self) -> Iterator[Member]:
        for position, entry in enumerate(self._archive.infolist()):
            if not entry.is_dir():
                yield Member(entry.filename, entry.file_size, position)

    def read(self, member: Member, most: int) -> bytes:
        with self._archive.open(self._archive.infolist()[member.position]) as contents:
            return contents.read(most)


class _LibarchiveReader:
    def __init__(self, file: BinaryIO, format_name: str, filter_name: str) -> None:
        self._descriptor = file.fileno()
        self._kind = (format_name, filter_name)

    def members(self) -> Iterator[Member]:
        first = None
        with self._entries() as entries:
            for position, entry in enumerate(entries):
                if _is_encrypted(entry):
                    raise BadMediaError(_ENCRYPTED)
                if entry.isfile and entry.size and entry.pathname:
                    member = Member(os.fsdecode(entry.pathname), entry.size, position)
                    first = first or member
                    yield member
        if first:
            self.read(first, 1)  # RAR 5's faults show only once something is unpacked.

    def read(self, member: Member, most: int) -> bytes:
        contents = bytearray()
        with self._entries() as entries:
            entry = next(entry for at, entry in enumerate(entries) if at == member.position)
            for block in entry.get_blocks(1 << 16):
                contents += block
                if len(contents) >= most:
                    break
        return bytes(contents)

    @contextmanager
    def _entries(self) -> Iterator[Any]:
        try:
            import libarchive
        except (AttributeError, TypeError):  # How its ctypes binding fails without the library.
            reason = "libarchive is needed to read this archive. Install it, then scan again"
            raise OSError(errno.ENOSYS, reason) from None
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        try:
            with libarchive.fd_reader(self._descriptor, *self._kind) as archive:
                yield iter(archive)
        except libarchive.ArchiveError as error:
            raise _explain(error.errno, str(error.msg)) from None


def _is_encrypted(entry: Any) -> bool:
    from libarchive import ffi  # Its `ArchiveEntry` leaves this function of the library out.

    return bool(ffi.ffi("entry_is_encrypted", [ffi.c_archive_entry_p], ffi.c_int)(entry._entry_p))


def _explain(number: int, message: str) -> Exception:
    if number not in _LIBARCHIVE_BLAMES_CONTENTS:
        return OSError(number, os.strerror(number))
    if "ncrypt" in message or "assphrase" in message:
        return BadMediaError(_ENCRYPTED)
    if "support" in message:
        return BadMediaError(f"libarchive cannot unpack this: {message}. Repack it as ZIP.")
    return BadMediaError(_DAMAGED)


def _choose_reader(file: BinaryIO) -> _ZipReader | _LibarchiveReader:
    head = os.pread(file.fileno(), 512, 0)
    kind = next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), None)
    if head[257:262] == b"ustar":
        kind = ("tar", "none")
    if not kind:
        raise BadMediaError("The file is not a ZIP, RAR, 7z or tar archive. Replace it.")
    if kind[0] == "zip":
        archive = zipfile.ZipFile(file)
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise BadMediaError(_ENCRYPTED)
        # With any other method, zipfile unpacks more than it is asked for, without bound.
        methods = {entry.compress_type for entry in archive.infolist()}
        if methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            return _ZipReader(archive)
    return _LibarchiveReader(file, *kind)


def _admit(members: Iterator[Member], packed_bytes: int) -> dict[str, Member]:
    admitted: dict[str, Member] = {}
    room = max(HARMLESS_BYTES, packed_bytes * MAX_EXPANSION)
    for count, member in enumerate(members, 1):
        room -= member.size
        if room < 0:
            raise BadMediaError(
                f"The archive unpacks to over {MAX_EXPANSION} times its size, "
                "as only a bomb does. Remove it."
            )
        if count > MAX_MEMBERS:
            raise BadMediaError(f"The archive holds over {MAX_MEMBERS:,} files. Split it.")
        admitted[member.name.replace("\\", "/").removeprefix("./")] = member
    return admitted
