"""liken's files as it writes them. Keys that are not named here are ignored."""

from typing import Annotated

from msgspec import Meta, Struct, field

from shelflist_events.ledgers import TITLE_PATH

Milliseconds = Annotated[float, Meta(ge=0, lt=2**31)]
Ids = dict[str, str | None] | None


class Candidate(Struct):
    id: Ids = None
    title: str | None = None
    year: str | None = None
    receipt: dict[str, object] | None = None


class Item(Struct):
    path: str = TITLE_PATH
    provider: str | list[str] | None = None


class IdentityItem(Item):
    id: Ids = None
    candidates: list[Candidate] | None = None


class Attempt(Item, kw_only=True):
    at: str
    result: str


class Arrival(Struct):
    path: str
    at: str


class Credit(Struct):
    name: str | None = None
    part: str | None = None
    role: str | None = None
    order: int | None = None
    contributor: str | None = None


class Mark(Struct):
    kind: str
    path: str = TITLE_PATH
    start: Milliseconds | None = None
    end: Milliseconds | None = None
    source: str | None = None


class Ledger(Struct):
    items: list[Item] | None = None
    attempts: list[Attempt] | None = None


class IdentityLedger(Struct):
    items: list[IdentityItem] | None = None
    attempts: list[Attempt] | None = None


class ArrivalLedger(Ledger):
    files: list[Arrival] | None = None


class CreditsLedger(Ledger):
    credits: list[Credit] | None = None


class MarksLedger(Ledger):
    marks: list[Mark] | None = None


class Contributor(Struct):
    name: str | None = None
    ids: Ids = None
    born: str | None = None
    died: str | None = None
    merged_into: str | None = field(default=None, name="mergedInto")
