"""Lists of items: filtered, sorted, and paged by key, so that a scan shifts no page."""

from collections.abc import Collection, Hashable, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeVar, get_args
from uuid import UUID

import msgspec

from shelflist_catalog.cursors import BadCursorError, Integer, Words, read_cursor, write_cursor
from shelflist_catalog.database import Queries
from shelflist_catalog.sight import VISIBLE, Sight
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_events.text import clean_name

SQL = load_sql(__file__)
T = TypeVar("T")

Sort = Literal["title", "year", "added", "number"]
State = Literal["unidentified", "waiting", "failed"]
Relation = Literal["children", "grandchildren", "works", "appearances"]

TITLE_TYPES: tuple[ItemType, ...] = ("movie", "show", "album", "book", "comic_series")

# Sorting this many rows is quicker than looking for them along a sorted index.
_FEW = 5000
_REMEMBERED = 256

_Key = tuple[str, str, Any]  # An expression, its type in SQL, and its type in a cursor.
_TITLE: _Key = ("sort_key", "text", Words)
_ID: _Key = ("id", "uuid", UUID)
_KEYS: Mapping[Sort, tuple[_Key, ...]] = {
    "title": (_TITLE, _ID),
    "year": (("coalesce(year, 0)", "integer", Integer), _TITLE, _ID),
    "added": (("coalesce(added_at, 'epoch')", "timestamptz", datetime), _ID),
    "number": (
        (SQL["disc_or_season"], "float8", float),
        ("coalesce(number, 1e9)", "float8", float),
        ("coalesce(description ->> 'date', '')", "text", Words),
        _TITLE,
        _ID,
    ),
}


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


class _Related(Record, frozen=True):
    owner: UUID
    total: int
    keys: list[list[Any]]


class Browser:
    """Keep one: it remembers totals for as long as the catalog does not change."""

    def __init__(self, catalog: Queries) -> None:
        self._catalog = catalog
        self._version = ""
        self._known: dict[Hashable, Any] = {}

    async def page(self, listing: Listing, window: Window) -> Page:
        may_be_few = _filters(listing) or _needs_credits(listing)
        if may_be_few and await self.total(listing) <= _FEW:
            rows = _sorted(window, _gathered(_condition(listing)))
        else:
            branches = [_sorted(window, _along_index(listing, kind)) for kind in listing.types]
            rows = _sorted(window, "\nUNION ALL\n".join(f"({it})" for it in branches))
        statement = f"SELECT to_json({_keys_of(window, rows)})"
        keys = await self._catalog.value(list[list[Any]], statement, **_values(listing, window))
        return _page(keys, window)

    async def related(
        self, relation: Relation, owners: Collection[UUID], listing: Listing, window: Window
    ) -> dict[UUID, tuple[Page, int]]:
        """Return a page and a total for each owner, such as each season's episodes."""
        gathered = _gathered(f"{SQL[relation]}\nAND {_condition(listing)}")
        keys = _keys_of(window, _sorted(window, "TABLE related"))
        statement = SQL["related"].format(gathered=gathered, keys=keys)
        values = _values(listing, window) | {"owners": set(owners)}
        found = await self._catalog.rows(_Related, statement, **values)
        return {it.owner: (_page(it.keys, window), it.total) for it in found}

    async def total(self, listing: Listing) -> int:
        return await self._remembered(int, "total", listing)

    async def genres(self, listing: Listing) -> list[Genre]:
        return await self._remembered(list[Genre], "genres", listing)

    async def _remembered(self, kind: type[T], name: str, listing: Listing) -> T:
        version = await self._catalog.value(str, SQL["version"])
        if version != self._version or len(self._known) > _REMEMBERED:
            self._version, self._known = version, {}
        known = self._known
        if (name, listing) not in known:
            statement = SQL[name].format(where=_condition(listing))
            known[name, listing] = await self._catalog.value(kind, statement, **_values(listing))
        answer: T = known[name, listing]
        return answer


def _filters(listing: Listing) -> list[str]:
    names = [it for it in ("genre", "year", "person_id") if getattr(listing, it) is not None]
    return [SQL[name] for name in (*names, listing.state) if name]


def _needs_credits(listing: Listing) -> bool:
    return listing.sight is not None and "person" in listing.types


def _of_types(*types: ItemType) -> str:
    """Types are spelled out, or the planner could not use the indexes that cover only some."""
    names = ", ".join(f"'{kind}'" for kind in get_args(ItemType) if kind in types)
    return f"type IN ({names})"


def _condition(listing: Listing) -> str:
    only_people = _needs_credits(listing) and PERSON_TYPES.issuperset(listing.types)
    seen = SQL["visible_people"] if only_people else VISIBLE
    return "\nAND ".join([_of_types(*listing.types), seen, *_filters(listing)])


def _along_index(listing: Listing, kind: ItemType) -> str:
    """Wrapped up, a filter cannot lure the planner away from the index that has the order."""
    filters = [f"coalesce({it}, false)" for it in _filters(listing)]
    return SQL["matching"].format(where="\nAND ".join([_of_types(kind), VISIBLE, *filters]))


def _gathered(condition: str) -> str:
    """OFFSET 0 has the rows found by their condition first, and sorted afterwards."""
    return f"{SQL['matching'].format(where=condition)} OFFSET 0"


def _sorted(window: Window, rows: str) -> str:
    keys = _KEYS[window.sort]
    marks = ", ".join(f"%(key{n})s::{kind}" for n, (_sql, kind, _python) in enumerate(keys))
    past = f"({_expressions(window)}) {'<' if window.descending else '>'} ({marks})"
    return SQL["sorted"].format(
        rows=rows, past=past if window.after else "true", order=_order(window)
    )


def _keys_of(window: Window, rows: str) -> str:
    return SQL["keys"].format(keys=_expressions(window), rows=rows, order=_order(window))


def _expressions(window: Window) -> str:
    return ", ".join(key[0] for key in _KEYS[window.sort])


def _order(window: Window) -> str:
    return ", ".join(
        f"{key[0]} {'DESC' if window.descending else ''}" for key in _KEYS[window.sort]
    )


def _values(listing: Listing, window: Window | None = None) -> dict[str, object]:
    values = msgspec.structs.asdict(listing) | {"genre": clean_name(listing.genre or "")}
    if window:
        values["limit"] = window.first + 1
    if window and window.after:
        kinds = tuple(key[2] for key in _KEYS[window.sort])
        sort, position = read_cursor(window.after, tuple[str, tuple[kinds]])  # type: ignore[valid-type]
        if sort != window.sort:
            raise BadCursorError
        values |= {f"key{n}": value for n, value in enumerate(position)}
    return values


def _page(keys: list[list[Any]], window: Window) -> Page:
    shown = keys[: window.first]
    cursor = write_cursor((window.sort, shown[-1])) if shown else None
    return Page(msgspec.convert([key[-1] for key in shown], list[UUID]), cursor, shown != keys)
