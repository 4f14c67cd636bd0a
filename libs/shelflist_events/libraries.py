"""Nodes, libraries and their directories."""

from uuid import UUID

from shelflist_events.base import Fact, KeptFact, Record
from shelflist_events.items import LibraryType


class LibraryOptions(Record, frozen=True, kw_only=True, omit_defaults=False):
    """What can be set per library. Gap queries read it, so defaults are written out."""

    schedule: str = "0 * * * *"  # Cron syntax, in the janitor's local time; empty for never.
    watch: bool = True
    extract_subtitles: bool = True
    subtitle_languages: tuple[str, ...] = ()  # Empty for all.


class NodeRegistered(Fact, frozen=True, kw_only=True, tag="node_registered.v1"):
    node: str


class LibraryDeclared(KeptFact, frozen=True, kw_only=True, tag="library_declared.v1"):
    """A new library, or new options for a known one."""

    name: str
    type: LibraryType
    options: LibraryOptions


class DirectoryDeclared(KeptFact, frozen=True, kw_only=True, tag="directory_declared.v1"):
    """A new root of a library, or a new place for a known one."""

    directory_id: UUID
    node: str
    root: str
