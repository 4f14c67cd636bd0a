"""The front page, the libraries' grids, and search."""

from typing import Annotated, Literal
from urllib.parse import urlencode
from uuid import UUID

import msgspec
from litestar import get
from litestar.params import FromPath

from shelflist_catalog.libraries import Library
from shelflist_catalog.listings import Listing, State, Window
from shelflist_catalog.search import search
from shelflist_events.items import ItemType, LibraryType
from shelflist_gateway.access import PUBLIC, AnyRequest
from shelflist_gateway.pages.cards import Card, read_cards
from shelflist_gateway.pages.rendering import Html, redirect
from shelflist_gateway.pages.visits import Visit, Visiting

PAGE_SIZE = 60
SHELF_SIZE = 14

_VIEWS: dict[LibraryType, tuple[ItemType, ...]] = {
    "movies": ("movie",),
    "shows": ("show", "episode"),
    "music": ("album", "artist"),
    "books": ("book", "book_series", "author"),
    "comics": ("comic_series", "comic_volume"),
}


class _Filters(msgspec.Struct, frozen=True):
    view: ItemType | None = None
    genre: str | None = None
    year: Annotated[int, msgspec.Meta(ge=1, le=9999)] | None = None
    state: State | None = None
    sort: Literal["title", "year", "added"] = "title"
    after: str | None = None


def follow_sign_in_address(request: AnyRequest) -> Html | None:
    code = request.query_params.get("signin")
    return redirect(f"/sign-in?{urlencode({'code': code})}") if code else None


@get("/", opt=PUBLIC, before_request=follow_sign_in_address)
async def home(visit: Visiting) -> Html:
    if not visit.libraries:
        return visit.page("first_run.html", types=_VIEWS)
    shelves = [(library, await _latest(visit, library)) for library in visit.libraries]
    featured = (card for _, cards in shelves for card in cards if card.backdrop)
    return visit.page("home.html", shelves=shelves, featured=next(featured, None))


@get("/libraries/{library_id:uuid}")
async def library_grid(visit: Visiting, library_id: FromPath[UUID]) -> Html:
    library, filters = visit.library(library_id), visit.query(_Filters)
    views = _VIEWS[library.type]
    view = filters.view if filters.view in views else views[0]
    everything = Listing(types=(view,), sight=frozenset({library.id}))
    listing = msgspec.structs.replace(
        everything, genre=filters.genre, year=filters.year, state=filters.state
    )
    newest_first = filters.sort != "title"
    window = Window(
        first=PAGE_SIZE, after=filters.after, sort=filters.sort, descending=newest_first
    )
    total = await visit.browser.total(listing)  # First, so that it promises no more than is shown.
    page = await visit.browser.page(listing, window)
    return visit.page(
        "library.html",
        library=library,
        views=views,
        view=view,
        filters=filters,
        is_filtered=listing != everything,
        genres=await visit.browser.genres(everything),
        total=total,
        cards=await read_cards(visit, page.ids),
        page=page,
    )


@get("/search")
async def search_results(visit: Visiting) -> Html:
    text = visit.request.query_params.get("q", "")
    ids = await search(visit.context.catalog, visit.token.library_ids, text, PAGE_SIZE)
    groups: dict[ItemType, list[Card]] = {}
    for card in await read_cards(visit, ids):
        groups.setdefault(card.item.type, []).append(card)
    return visit.page("search.html", text=text, groups=groups, is_cut=len(ids) == PAGE_SIZE)


async def _latest(visit: Visit, library: Library) -> list[Card]:
    listing = Listing(types=_VIEWS[library.type][:1], sight=frozenset({library.id}))
    page = await visit.browser.page(
        listing, Window(first=SHELF_SIZE, sort="added", descending=True)
    )
    return await read_cards(visit, page.ids)
