"""What the naming rules are given, and what they answer."""

from collections.abc import Sequence

import msgspec

from shelflist_events.items import Description, FileKind, ItemType, Role


class Folder(msgspec.Struct, frozen=True, gc=False):
    """Names as they are on disk, in sorted order and without the skipped ones."""

    name: str
    files: Sequence[str] = ()
    folders: Sequence["Folder"] = ()


class Item(msgspec.Struct, frozen=True, gc=False):
    """An item as its path names it."""

    type: ItemType
    key: str  # Natural key within a library: storable text, the same for the same item.
    description: Description
    parent: "Item | None" = None


class Placement(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """What one file is."""

    path: str  # Relative to the root, as on disk.
    kind: FileKind
    rule: str  # The name of the rule that decided, in words that a user can read.
    role: Role | None = None
    item: Item | None = None
    further_episodes: tuple[Item, ...] = ()  # The rest of a range, for its video and its NFO.
    accompanies: str | None = None  # The path of the video that a subtitle or thumbnail is for.
    part: int | None = None
    edition: str | None = None
    disc: int | None = None  # With `track`, the place of an audiobook's chapter.
    track: int | None = None
    language: str | None = None
    forced: bool = False
    hearing_impaired: bool = False
