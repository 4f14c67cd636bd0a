"""What liken's `.liken/` and `.contributors/` folders say."""

from datetime import datetime
from typing import Literal

from shelflist_events.base import Record
from shelflist_events.items import Credit

TITLE_PATH = "."

MarkKind = Literal["intro", "recap", "credits", "preview"]


class Candidate(Record, frozen=True):
    """A match left for a person to choose. Its ids are never the title's."""

    provider_ids: dict[str, str]
    title: str | None = None
    year: int | None = None
    receipt: dict[str, str] = {}  # How it compared: {"runtime": "9 minutes off"}.


class Attempt(Record, frozen=True):
    ledger: str  # The file's name without ".yaml": "identity", "rating.imdb".
    at: datetime
    result: str  # Among others: found, candidates, nothing, error, partial.
    providers: tuple[str, ...] = ()


class Mark(Record, frozen=True):
    """A span of a video. Several of one kind may compete."""

    kind: MarkKind
    start_ms: int | None = None  # None is the start of the file.
    end_ms: int | None = None  # None is its end.
    source: str | None = None


class LedgerEntry(Record, frozen=True, kw_only=True):
    """All that a folder's ledgers say about one path."""

    decided_ids: dict[str, str] = {}  # They rank below an NFO's ids and a folder's tag.
    candidates: tuple[Candidate, ...] = ()  # Empty once it is decided.
    attempts: tuple[Attempt, ...] = ()  # The latest of each ledger.
    arrived_at: datetime | None = None
    marks: tuple[Mark, ...] = ()


class LedgerCredit(Record, frozen=True):
    credit: Credit
    contributor: str | None = None  # From the library's root: ".contributors/zo/zoe-o-marlow".


class Ledgers(Record, frozen=True):
    """One `.liken/` folder."""

    # By path, in NFC, from the folder that holds `.liken/`; `TITLE_PATH` is the title itself.
    entries: dict[str, LedgerEntry] = {}
    credits: tuple[LedgerCredit, ...] = ()


class Contributor(Record, frozen=True, kw_only=True):
    """One person's folder: a person with a `name`, or else a redirect with `merged_into`."""

    name: str | None = None
    provider_ids: dict[str, str] = {}
    born: str | None = None  # YYYY-MM-DD.
    died: str | None = None
    biography: str | None = None
    merged_into: str | None = None  # Another contributor's folder, from the library's root.
