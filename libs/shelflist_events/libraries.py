"""Nodes, libraries and their directories."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_events.base import KeptFact, Record
from shelflist_events.items import LibraryType


class LibraryOptions(Record, frozen=True, kw_only=True, omit_defaults=False):
    """What can be set per library. Gap queries read it, so defaults are written out."""

    schedule: str = "0 * * * *"  # Cron syntax, in the janitor's local time; empty for never.
    watch: bool = True
    extract_subtitles: bool = True
    subtitle_languages: tuple[str, ...] = ()  # Empty for all.


class NodeRegistered(KeptFact, frozen=True, kw_only=True, tag="node_registered.v1"):
    """A claim to a name. The first in the log holds it, until another takes it over."""

    node: str
    holder: str | None = None  # Stands for the data directory, wherever that is.
    place: str = ""  # Where it was at the time, for people to recognize it by.
    takes_over: bool = False


class JobLent(KeptFact, frozen=True, kw_only=True, tag="job_lent.v1"):
    """Where a node now helps with a job."""

    node: str
    job: str
    lent_to: Sequence[str]  # Libraries by name, and directories as `NODE:ROOT`.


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
    stamp: str | None = None  # Lets another node recognize the folder before it is scanned.


class DirectoryDropped(KeptFact, frozen=True, kw_only=True, tag="directory_dropped.v1"):
    """A root is no longer part of its library. Its files are hidden, as swept ones are."""

    directory_id: UUID
