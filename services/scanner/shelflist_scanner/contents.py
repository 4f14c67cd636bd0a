"""Reading the small files that describe media."""

import os
from collections.abc import Iterable, Mapping
from stat import S_ISREG

from shelflist_media.errors import BadMediaError
from shelflist_scanner.crew import Crew
from shelflist_scanner.sidecars.liken import MAX_LEDGER_BYTES
from shelflist_scanner.sidecars.nfo import MAX_NFO_BYTES

# One more than any reader accepts, so that it can say that a file is too large.
_READ_AT_MOST = max(MAX_NFO_BYTES, MAX_LEDGER_BYTES) + 1


class Contents:
    """Files by their path from the root, fetched together and then read one by one."""

    def __init__(self, crew: Crew, root: str) -> None:
        self._crew = crew
        self._root = root
        self._fetched: dict[str, bytes | OSError | BadMediaError] = {}

    async def fetch(self, paths: Iterable[str]) -> None:
        self._fetched |= await self._crew.map(self._read, sorted(set(paths) - self._fetched.keys()))

    def of(self, path: str) -> bytes:
        """Return a fetched file, or raise what kept it from being read."""
        if isinstance(contents := self._fetched[path], bytes):
            return contents
        raise contents

    def of_folder(self, folder: str, names: Iterable[str]) -> Mapping[str, bytes]:
        """Return those of a folder's fetched files that exist."""
        absent = (FileNotFoundError, NotADirectoryError)
        present = (it for it in names if not isinstance(self._fetched[f"{folder}/{it}"], absent))
        return {name: self.of(f"{folder}/{name}") for name in present}

    def _read(self, path: str) -> bytes | OSError | BadMediaError:
        try:
            descriptor = os.open(f"{self._root}/{path}", os.O_RDONLY | os.O_NONBLOCK)
            try:
                found = os.fstat(descriptor)
                if not S_ISREG(found.st_mode):
                    return BadMediaError("It is a pipe, socket or device, not a regular file.")
                return _read_up_to(descriptor, min(found.st_size, _READ_AT_MOST))
            finally:
                os.close(descriptor)
        except OSError as error:
            return error


def _read_up_to(descriptor: int, size: int) -> bytes:
    """A buffered file would cost three more calls, each a round trip on a network mount."""
    contents = b""
    while len(contents) < size and (more := os.read(descriptor, size - len(contents))):
        contents += more
    return contents
