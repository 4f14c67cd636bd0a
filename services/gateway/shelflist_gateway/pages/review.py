"""The review queue: what waits for a person."""

from typing import Annotated, Literal

import msgspec
from litestar import get

from shelflist_catalog.listings import TITLE_TYPES, Listing, State, Window
from shelflist_catalog.parked import Selection, read_parked
from shelflist_catalog.review import count_troubles, read_troubles, troubled_runs
from shelflist_catalog.work import PARKED, count_gaps
from shelflist_events.items import ItemType
from shelflist_gateway.access import ADMINS
from shelflist_gateway.pages.cards import read_cards
from shelflist_gateway.pages.rendering import Html
from shelflist_gateway.pages.visits import Visit, Visiting

PAGE_SIZE = 30

_IDENTIFIED: dict[State, tuple[ItemType, ...]] = {
    "waiting": (*TITLE_TYPES, "artist", "author"),
    "unidentified": TITLE_TYPES,
}


class _Place(msgspec.Struct, frozen=True):
    show: Literal["waiting", "unidentified", "failed", "parked", "skipped"] = "waiting"
    after: str | None = None
    offset: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0


@get("/review", opt=ADMINS)
async def review(visit: Visiting) -> Html:
    place = visit.query(_Place)
    listings = {
        state: Listing(types=types, sight=None, state=state) for state, types in _IDENTIFIED.items()
    }
    rows, more = await (
        _titles(visit, listings[place.show], place.after)
        if place.show in ("waiting", "unidentified")
        else _files(visit, place)
    )
    return visit.page(
        "review.html",
        show=place.show,
        rows=rows,
        more=more,
        counts=await _counts(visit, listings),
        walks=[(library, run) for library in visit.libraries for run in troubled_runs(library)],
    )


async def _counts(visit: Visit, listings: dict[State, Listing]) -> dict[str, int]:
    catalog = visit.context.catalog
    return {
        **{state: await visit.browser.total(listing) for state, listing in listings.items()},
        "failed": await count_troubles(catalog, "failed"),
        "parked": sum(gap.count for gap in await count_gaps(catalog) if gap.blocked == PARKED),
        "skipped": await count_troubles(catalog, "skipped"),
    }


async def _titles(visit: Visit, listing: Listing, after: str | None) -> tuple[object, str | None]:
    """Return the rows to show, and the address of the rest."""
    page = await visit.browser.page(listing, Window(first=PAGE_SIZE, after=after))
    cards = await read_cards(visit, page.ids, "candidates", "files")
    return cards, visit.here(after=page.end_cursor) if page.has_more else None


async def _files(visit: Visit, place: _Place) -> tuple[object, str | None]:
    catalog, end = visit.context.catalog, place.offset + PAGE_SIZE
    rows = (
        await read_troubles(catalog, place.show, place.offset, PAGE_SIZE + 1)
        if place.show in ("failed", "skipped")
        else (await read_parked(catalog, Selection(), end + 1))[place.offset :]
    )
    return rows[:PAGE_SIZE], visit.here(offset=end) if len(rows) > PAGE_SIZE else None
