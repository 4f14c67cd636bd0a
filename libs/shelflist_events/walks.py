"""What a walk of a directory is asked, and what it finds."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self
from uuid import UUID, uuid5

from msgspec.structs import replace

from shelflist_events.base import Fact, Outcome, Record
from shelflist_events.items import Description, FileKind, ItemType, LibraryType, Role
from shelflist_events.ledgers import Attempt, Candidate, Mark
from shelflist_events.work import Job, Results

Trigger = Literal["request", "first", "schedule", "watch", "webhook", "recovery"]


class ScanStarted(Fact, frozen=True, kw_only=True, tag="scan_started.v1"):
    """Opens a run, which has this fact's id."""

    directory_id: UUID
    trigger: Trigger = "request"
    folder: str = ""  # Relative to the root; empty for all of it.
    accept_removals: bool = False


class NamedItem(Record, frozen=True):
    key: str
    type: ItemType
    description: Description
    parent: str | None = None


class Layer(Record, frozen=True):
    """What a sidecar says about an item."""

    item: str
    source: Literal["nfo", "liken"]
    description: Description
    candidates: Sequence[Candidate] = ()
    attempts: Sequence[Attempt] = ()


class ListedFile(Record, frozen=True, kw_only=True):
    id: UUID
    path: str
    size: int
    mtime_ns: int
    inode: int  # Only a hint for pairing moves, cut to 63 bits.
    reading: int  # A digest of how it was understood; the next walk compares it.
    added_at: datetime
    kind: FileKind | Literal["ledger"]  # A ledger stands for a `.liken` folder, and is not shown.
    rule: str
    role: Role | None = None
    item: str | None = None
    further_items: Sequence[str] = ()
    accompanies: str | None = None
    part: int | None = None
    edition: str | None = None
    disc: int | None = None
    track: int | None = None
    language: str | None = None
    forced: bool = False
    hearing_impaired: bool = False
    marks: Sequence[Mark] = ()
    layers: Sequence[Layer] | None = None  # None keeps what an unreadable sidecar said before.
    error: str | None = None


class Skip(Record, frozen=True):
    path: str
    reason: str


class Tree(Record, frozen=True):
    """A top-level folder with all that it holds; the root's own files are the tree named ""."""

    name: str
    digest: str | None  # None makes the next walk compare it file by file.
    skipped: Sequence[Skip] | None = None  # None keeps what is on record.


def tree_of(path: str) -> str:
    name, slash, _rest = path.partition("/")
    return name if slash else ""


class WalkFact(Fact, frozen=True, kw_only=True):
    run_id: UUID


class FilesListed(WalkFact, frozen=True, kw_only=True, tag="files_listed.v1"):
    """New and changed files, with the items that they name, parents first."""

    items: Sequence[NamedItem] = ()
    files: Sequence[ListedFile] = ()
    trees: Sequence[Tree] = ()  # Those that are now fully reported.

    def halves(self) -> Sequence[Self]:
        first, second = uuid5(self.id, "1"), uuid5(self.id, "2")
        if middle := len(self.files) // 2:
            return (
                self._with_files(first, self.files[:middle], ()),
                self._with_files(second, self.files[middle:], self.trees),
            )
        if self.trees and len(self.files) + len(self.trees) > 1:
            middle = len(self.trees) // 2
            return (
                self._with_files(first, self.files, self.trees[:middle]),
                self._with_files(second, (), self.trees[middle:]),
            )
        return ()

    def _with_files(
        self, fact_id: UUID, files: Sequence[ListedFile], trees: Sequence[Tree]
    ) -> Self:
        named = {key for file in files for key in (file.item, *file.further_items)}
        named |= {layer.item for file in files for layer in file.layers or ()}
        for item in reversed(self.items):
            if item.key in named:
                named.add(item.parent)
        items = [item for item in self.items if item.key in named]
        return replace(self, id=fact_id, items=items, files=files, trees=trees)


class ItemsRenamed(WalkFact, frozen=True, kw_only=True, tag="items_renamed.v1"):
    """All of each item's files moved to a new natural key, and the item goes with them."""

    keys: dict[UUID, str]


class FilesSwept(WalkFact, frozen=True, kw_only=True, tag="files_swept.v1"):
    file_ids: Sequence[UUID]


class WalkSpec(Record, frozen=True, kw_only=True):
    directory_id: UUID
    library: str
    library_type: LibraryType
    root: str
    folder: str
    accept_removals: bool


class WalkReport(Record, frozen=True, kw_only=True, omit_defaults=False):
    folders: int = 0
    files: int = 0
    changed: int = 0
    removed: int = 0
    held_back: int = 0  # Files that seem gone, and that a guard kept in the catalog.
    offline: bool = False
    cancelled: bool = False
    problem: str | None = None  # Why the walk is incomplete, and what to do.


class WalksFinished(Results, frozen=True, kw_only=True, tag="walks_finished.v1"):
    outcomes: Sequence[Outcome[WalkReport]]


WALK = Job(
    name="walk",
    version=1,
    stage="listed",
    spec=WalkSpec,
    result=WalksFinished,
    about=("run",),
    tasks_per_order=1,
    open_orders=1,
)
