"""Lists of items: at the root, and beneath an item."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any, Generic, TypeVar

import strawberry

from shelflist_catalog.listings import Listing, Page, Relation, Window
from shelflist_catalog.sight import Sight, narrowed
from shelflist_events.items import ItemType
from shelflist_gateway.api.enums import Sort, State, stored
from shelflist_gateway.api.fields import about, field, from_id, optional_id
from shelflist_gateway.api.items import Item
from shelflist_gateway.api.reader import MAX_FIRST, Info, Reader, checked_first

Node = TypeVar("Node")

First = Annotated[int, strawberry.argument(description=f"How many; at most {MAX_FIRST}.")]
After = Annotated[str | None, strawberry.argument(description="The previous page's `endCursor`.")]


@strawberry.input(description="Narrows a list. All that is given must hold.")
class Filter:
    library_id: strawberry.ID | None = about("In this library.", default=None)
    genre: str | None = about("Of this genre, in any case.", default=None)
    year: int | None = about("Released in this year.", default=None)
    person_id: strawberry.ID | None = about("With a credit for this person.", default=None)
    state: State | None = about("In need of attention.", default=None)


@strawberry.type(description="How to go on.")
class PageInfo:
    has_next_page: bool = about("Whether more follows.")
    end_cursor: str | None = about("Pass it as `after`. It stays valid through scans and rebuilds.")


@strawberry.type(description="One page of a list.")
class Connection(Generic[Node]):
    reader: strawberry.Private[Reader]
    page: strawberry.Private[Page]
    total: strawberry.Private[int | Callable[[], Awaitable[int]]]

    @field
    async def total_count(self) -> int:
        """Of the whole list."""
        return self.total if isinstance(self.total, int) else await self.total()

    @field
    async def nodes(self, info: Info) -> list[Node]:
        """The items on this page."""
        return await Item.load(self.reader, info, self.page.ids)

    @field
    def page_info(self) -> PageInfo:
        """How to get the next page."""
        return PageInfo(has_next_page=self.page.has_more, end_cursor=self.page.end_cursor)


def root_list(connection: object, description: str, *types: ItemType) -> Any:
    async def resolve(
        info: Info,
        first: First = 50,
        after: After = None,
        sort: Sort = Sort.TITLE,
        descending: bool = False,
        filter: Filter | None = None,  # noqa: A002
    ) -> Connection[Item]:
        window = window_of(first, after, sort, descending)
        return await browse(info.context, listing_of(info.context, types, filter), window)

    return strawberry.field(resolve, description=description, graphql_type=connection)


def related_list(
    connection: object, description: str, relation: Relation, order: Sort, *types: ItemType
) -> Any:
    async def resolve(
        root: Item,
        first: First = 200,
        after: After = None,
        sort: Sort = order,
        descending: bool = False,
    ) -> Connection[Item]:
        reader, window = root.reader, window_of(first, after, sort, descending)
        listing = Listing(types=types, sight=reader.sight)
        page, total = await reader.related(relation, root.record.id, listing, window)
        return Connection(reader=reader, page=page, total=total)

    return strawberry.field(resolve, description=description, graphql_type=connection)


async def browse(reader: Reader, listing: Listing, window: Window) -> Connection[Item]:
    browser = reader.caller.browser
    page = await browser.page(listing, window)
    return Connection(reader=reader, page=page, total=partial(browser.total, listing))


def window_of(first: int, after: str | None, sort: Sort, descending: bool) -> Window:
    return Window(first=checked_first(first), after=after, sort=stored(sort), descending=descending)


def listing_of(reader: Reader, types: tuple[ItemType, ...], wanted: Filter | None) -> Listing:
    wanted = wanted or Filter()
    return Listing(
        types=types,
        sight=sight_of(reader, wanted.library_id),
        genre=wanted.genre,
        year=wanted.year,
        person_id=optional_id(wanted.person_id),
        state=stored(wanted.state),
    )


def sight_of(reader: Reader, library_id: str | None) -> Sight:
    return narrowed(reader.sight, None if library_id is None else {from_id(library_id)})
