"""What each file on a shelf is, with a digest of that reading."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from shelflist_events.items import LibraryType
from shelflist_events.text import encode_path
from shelflist_naming import library as naming
from shelflist_naming.model import Folder, Placement
from shelflist_scanner.known import KnownFile
from shelflist_scanner.shelves import (
    CONTRIBUTORS,
    LEDGER_FOLDER,
    Entry,
    Shelf,
    folders_above,
    is_ledger_folder,
    join,
    stamp,
)
from shelflist_scanner.sidecars.liken import CONTRIBUTOR_FILES

# Raise it when sidecars are read differently, so that unchanged ones are read again.
SIDECAR_VERSION = 1
VERSION = f"{naming.VERSION}.{SIDECAR_VERSION}"

# A ledger is about whatever a picture in its folder would show.
_STAND_IN = "folder.jpg"


class Found(msgspec.Struct, gc=False):
    """A file, or a `.liken` folder taken as one."""

    path: str  # Encoded; the placement has it as on disk.
    entry: Entry
    placement: Placement
    reading: int
    shelf: "Interpreted"
    known: KnownFile | None = None  # The catalog's row for it, here or where it was before.

    @property
    def is_ledger(self) -> bool:
        return self.entry.name == LEDGER_FOLDER

    @property
    def displaced(self) -> KnownFile | None:
        """Its row, if that has another size or time: it was rewritten, or is another file."""
        known, entry = self.known, self.entry
        is_same = known is None or (known.size, known.mtime_ns) == (entry.size, entry.mtime_ns)
        return None if is_same else known


class Interpreted:
    def __init__(self, shelf: Shelf, library_type: LibraryType) -> None:
        self.shelf = shelf
        self.ledgers = {
            path.rpartition("/")[0]: files
            for path, files in shelf.folders.items()
            if is_ledger_folder(path) and files
        }
        self._ledger_stamps = {folder: stamp(files) for folder, files in self.ledgers.items()}
        is_people = shelf.trees == [CONTRIBUTORS]
        placed = (
            _place_people(shelf) if is_people else naming.place_files(library_type, self._tree())
        )
        self.placements = {placement.path: placement for placement in placed}

    def files(self) -> Iterator[Found]:
        for folder, entries in self.shelf.folders.items():
            if is_ledger_folder(folder):
                continue
            of_person = stamp(entries) if folder.startswith(f"{CONTRIBUTORS}/") else ""
            for entry in sorted(entries):
                placement = self.placements[join(folder, entry.name)]
                yield self._found(entry, placement, of_person or self._context(placement))
            if folder in self.ledgers:
                yield self._ledger(folder, entries)

    def _tree(self) -> Folder:
        names = {
            path: {entry.name for entry in files} | ({_STAND_IN} if path in self.ledgers else set())
            for path, files in self.shelf.folders.items()
            if not is_ledger_folder(path)
        }
        children = defaultdict(list)
        for path in sorted(filter(None, names)):
            children[path.rpartition("/")[0]].append(path)
        return _folder("", names, children)

    def _context(self, placement: Placement) -> str:
        """Return what else a file's row rests on."""
        if placement.kind == "metadata":
            return str(SIDECAR_VERSION)
        if self.ledgers and placement.kind == "video":
            return "".join(self._ledger_stamps.get(it, "") for it in folders_above(placement.path))
        return ""

    def _ledger(self, folder: str, neighbours: Sequence[Entry]) -> Found:
        files = self.ledgers[folder]
        newest = max(files, key=lambda entry: entry.mtime_ns)
        entry = replace(newest, name=LEDGER_FOLDER, size=sum(file.size for file in files))
        stand_in = self.placements.get(join(folder, _STAND_IN))
        placement = Placement(
            path=join(folder, LEDGER_FOLDER),
            kind="metadata",
            rule="liken's ledgers",
            item=stand_in.item if stand_in else None,
        )
        return self._found(entry, placement, f"{SIDECAR_VERSION}{stamp(files)}{stamp(neighbours)}")

    def _found(self, entry: Entry, placement: Placement, context: str) -> Found:
        accompanies = placement.accompanies and encode_path(placement.accompanies)
        meaning = msgspec.msgpack.encode(replace(placement, path="", accompanies=accompanies))
        digest = blake2b(meaning + context.encode(errors="surrogatepass"), digest_size=7).digest()
        return Found(encode_path(placement.path), entry, placement, int.from_bytes(digest), self)


def _folder(path: str, names: Mapping[str, set[str]], children: Mapping[str, list[str]]) -> Folder:
    folders = [_folder(child, names, children) for child in children.get(path, ())]
    return Folder(path.rpartition("/")[2], sorted(names.get(path, ())), folders)


def _place_people(shelf: Shelf) -> Iterator[Placement]:
    """Whom these files are about is known only once `contributor.yaml` is read."""
    rule = "liken's contributors"
    for folder, entries in shelf.folders.items():
        for entry in entries:
            path = join(folder, entry.name)
            if entry.name.lower().startswith("headshot."):
                yield Placement(path=path, kind="image", role="poster", rule=rule)
            else:
                known = entry.name in CONTRIBUTOR_FILES
                yield Placement(path=path, kind="metadata" if known else "other", rule=rule)
