"""What a walk sees of one part of a directory. Paths are as on disk, from the root."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b

import msgspec

LEDGER_FOLDER = ".liken"
CONTRIBUTORS = ".contributors"
IGNORE_FILE = ".ignore"
IGNORED = f"holds an {IGNORE_FILE} file"


class Entry(msgspec.Struct, frozen=True, order=True, gc=False):
    name: str
    size: int
    mtime_ns: int
    ctime_ns: int
    inode: int


@dataclass(eq=False)
class Shelf:
    """A top-level folder, or the root's files with the folders that serve them.

    What a shelf's files mean depends on nothing outside it, so it is compared as a whole.
    """

    trees: list[str]
    folders: dict[str, list[Entry]] = field(default_factory=dict)
    skipped: list[tuple[str, str]] = field(default_factory=list)  # Path and reason, as below.
    unreadable: list[tuple[str, str]] = field(default_factory=list)

    @property
    def file_count(self) -> int:
        return sum(len(files) for path, files in self.folders.items() if not is_ledger_folder(path))

    def digest(self, version: str) -> str:
        lines = [version, *map(repr, sorted(self.skipped))]
        for path, files in sorted(self.folders.items()):
            lines.append(f"{path}/{stamp(files)}")
        return blake2b("\n".join(lines).encode(errors="surrogatepass"), digest_size=16).hexdigest()


def stamp(files: Iterable[Entry]) -> str:
    """Inodes and change times are left out: a remount alters them."""
    return "/".join(sorted([f"{it.name}\0{it.size}\0{it.mtime_ns}" for it in files]))


def is_ledger_folder(path: str) -> bool:
    return path.rpartition("/")[2] == LEDGER_FOLDER


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def folders_above(path: str) -> Iterator[str]:
    """Yield a path's folder, then that folder's, up to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path
