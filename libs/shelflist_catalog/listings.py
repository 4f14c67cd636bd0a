"""What a reader can ask of a list of items, and what they get."""

from typing import Literal, NamedTuple
from uuid import UUID

from shelflist_catalog.sight import Sight
from shelflist_events.base import Record
from shelflist_events.items import ItemType

Sort = Literal["title", "year", "added", "number"]
State = Literal["unidentified", "waiting", "failed"]
Relation = Literal["children", "grandchildren", "works", "appearances"]

TITLE_TYPES: tuple[ItemType, ...] = ("movie", "show", "album", "book", "comic_series")


class Listing(Record, frozen=True, kw_only=True):
    """Which items. To list one library, narrow the sight to it."""

    types: tuple[ItemType, ...]
    sight: Sight
    genre: str | None = None
    year: int | None = None
    person_id: UUID | None = None
    state: State | None = None


class Window(Record, frozen=True, kw_only=True):
    """Which of them. A wrong `after` raises `BadCursorError`."""

    first: int
    after: str | None = None
    sort: Sort = "title"
    descending: bool = False


class Page(NamedTuple):
    ids: list[UUID]
    end_cursor: str | None
    has_more: bool


class Genre(Record, frozen=True):
    name: str
    count: int
