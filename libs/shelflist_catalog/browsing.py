"""Lists of items: filtered, sorted, and paged by key, so that a scan shifts no page."""

from collections import UserDict
from collections.abc import Collection
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from msgspec.structs import replace

from shelflist_catalog import list_statements as statements
from shelflist_catalog.cursors import write_cursor
from shelflist_catalog.database import Catalog
from shelflist_catalog.listings import Genre, Listing, Page, Relation, Window
from shelflist_events.base import Record

T = TypeVar("T")
_Keys = list[list[Any]]

_VERSION = (
    "SELECT to_json(concat_ws(':', generation, revision, position, answer_position)) FROM progress"
)
_STEPS_PER_MATCH = 6  # What is rarer than this along an index is found sooner by gathering.
_ROWS_AHEAD = 1500  # A list that had to be gathered is not gathered again for each page.
_PAGES_AHEAD = 30
_MOST_REMEMBERED = 30_000  # Ids; no answer counts for less than a usual page.


class _Gathered(Record, frozen=True):
    total: int
    keys: _Keys


class _Related(_Gathered, frozen=True):
    owner: UUID


class _Answers(UserDict[tuple[Listing, object], Any]):
    """Pages by their window, and the rest by their type."""

    weight = 0

    def __setitem__(self, question: tuple[Listing, object], answer: object) -> None:
        self.weight += max(50, len(answer.ids) if isinstance(answer, Page) else 0)
        super().__setitem__(question, answer)


class Browser:
    """Keep one: what took a pass over a list is remembered until the catalog changes."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._version = ""
        self._known = _Answers()

    async def page(self, listing: Listing, window: Window) -> Page:
        was_gathered = (listing, window) in self._known
        if not was_gathered and (keys := await self._along_index(listing, window)) is not None:
            return _page(keys, window)
        known = await self._still_known()
        if (listing, window) not in known:
            known.update(await self._gather(listing, window))
        page: Page = known[listing, window]
        return page

    async def related(
        self, relation: Relation, owners: Collection[UUID], listing: Listing, window: Window
    ) -> dict[UUID, tuple[Page, int]]:
        """Return a page and a total for each owner, such as each season's episodes."""
        statement = statements.gather_related(relation, listing, window)
        values = statements.values(listing, window) | {"owners": set(owners)}
        found = await self._catalog.rows(_Related, statement, **values)
        return {it.owner: (_page(it.keys, window), it.total) for it in found}

    async def total(self, listing: Listing) -> int:
        return await self._remembered(int, statements.total(listing), listing)

    async def genres(self, listing: Listing) -> list[Genre]:
        return await self._remembered(list[Genre], statements.genres(listing), listing)

    async def _along_index(self, listing: Listing, window: Window) -> _Keys | None:
        if not (walk := statements.walk(listing, window, _STEPS_PER_MATCH)):
            return None
        values = statements.values(listing, window)
        return await self._catalog.lookups.value(_Keys | None, walk, **values)  # type: ignore[arg-type]

    async def _gather(self, listing: Listing, window: Window) -> _Answers:
        """Return the total, this page and the next few, as they are remembered."""
        pages = max(1, min(_PAGES_AHEAD, _ROWS_AHEAD // (window.first or _ROWS_AHEAD)))
        values = statements.values(listing, replace(window, first=window.first * pages))
        (found,) = await self._catalog.rows(_Gathered, statements.gather(listing, window), **values)
        learnt = _Answers({(listing, int): found.total})
        for number in range(pages):
            learnt[listing, window] = page = _page(found.keys[number * window.first :], window)
            if not page.has_more:
                break
            window = replace(window, after=page.end_cursor)
        return learnt

    async def _remembered(self, kind: type[T], statement: str, listing: Listing) -> T:
        known = await self._still_known()
        if (listing, kind) not in known:
            values = statements.values(listing)
            known[listing, kind] = await self._catalog.value(kind, statement, **values)
        answer: T = known[listing, kind]
        return answer

    async def _still_known(self) -> _Answers:
        version = await self._catalog.value(str, _VERSION)
        if version != self._version or self._known.weight > _MOST_REMEMBERED:
            self._version, self._known = version, _Answers()
        return self._known


def _page(keys: _Keys, window: Window) -> Page:
    shown = keys[: window.first]
    cursor = write_cursor((window.sort, shown[-1])) if shown else None
    ids = msgspec.convert([key[-1] for key in shown], list[UUID])
    return Page(ids, cursor, len(keys) > len(shown))
