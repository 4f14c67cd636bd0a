"""What can be asked."""

from typing import Any

import msgspec
import strawberry
from strawberry.scalars import JSON

from shelflist_actions.explanations import explain
from shelflist_catalog.libraries import read_runs
from shelflist_catalog.listings import TITLE_TYPES, Page
from shelflist_catalog.parked import Selection, read_parked
from shelflist_catalog.search import search
from shelflist_events.items import PERSON_TYPES
from shelflist_gateway.api import kinds
from shelflist_gateway.api.changes import Changes, Since, read_changes
from shelflist_gateway.api.enums import ItemType, Sort, stored
from shelflist_gateway.api.fields import about, field, field_of, from_id, optional_id
from shelflist_gateway.api.items import Item
from shelflist_gateway.api.lists import (
    After,
    Connection,
    Filter,
    First,
    browse,
    listing_of,
    root_list,
    sight_of,
    window_of,
)
from shelflist_gateway.api.reader import Info, checked_first
from shelflist_gateway.api.status import Library, ParkedTask, Run, Status, read_status


@strawberry.type(description="A genre that titles have.")
class Genre:
    name: str = about("As a filter takes it.")
    count: int = about("How many titles have it.")


def _by_id(kind: Any, noun: str) -> Any:
    async def resolve(info: Info, id: strawberry.ID) -> object:  # noqa: A002
        item = await Item.load_one(info.context, info, from_id(id))
        return item if isinstance(item, kind) else None

    description = f"Null if there is no such {noun} in the token's libraries."
    return strawberry.field(resolve, description=description, graphql_type=kind | None)


@strawberry.type(description="A token sees only its own libraries, in lists and counts alike.")
class Query:
    item = _by_id(Item, "item")
    movie = _by_id(kinds.Movie, "movie")
    show = _by_id(kinds.Show, "show")
    season = _by_id(kinds.Season, "season")
    episode = _by_id(kinds.Episode, "episode")
    album = _by_id(kinds.Album, "album")
    track = _by_id(kinds.Track, "track")
    book = _by_id(kinds.Book, "book")
    person = _by_id(kinds.Person, "artist, author or other person")

    movies = root_list(Connection[kinds.Movie], "Films.", "movie")
    shows = root_list(Connection[kinds.Show], "Television series.", "show")
    seasons = root_list(Connection[kinds.Season], "The seasons of all shows.", "season")
    episodes = root_list(Connection[kinds.Episode], "The episodes of all shows.", "episode")
    artists = root_list(Connection[kinds.Person], "Those credited in music.", "artist")
    albums = root_list(Connection[kinds.Album], "Albums.", "album")
    tracks = root_list(Connection[kinds.Track], "The tracks of all albums.", "track")
    authors = root_list(Connection[kinds.Person], "Those credited in books.", "author")
    books = root_list(Connection[kinds.Book], "Books and audiobooks.", "book")
    book_series = root_list(Connection[kinds.BookSeries], "Series of books.", "book_series")
    comic_series = root_list(Connection[kinds.ComicSeries], "Series of comics.", "comic_series")
    comic_volumes = root_list(Connection[kinds.ComicVolume], "Comics.", "comic_volume")
    people = root_list(Connection[kinds.Person], "Everyone who is credited.", *PERSON_TYPES)

    @field
    async def items(
        self,
        info: Info,
        types: list[ItemType] | None = None,
        first: First = 50,
        after: After = None,
        sort: Sort = Sort.TITLE,
        descending: bool = False,
        filter: Filter | None = None,  # noqa: A002
    ) -> Connection[Item]:
        """Several types in one list: by default movies, shows, albums, books and comic series."""
        listing = listing_of(info.context, _types(types), filter)
        return await browse(info.context, listing, window_of(first, after, sort, descending))

    @field_of(list[Genre])
    async def genres(
        self,
        info: Info,
        types: list[ItemType] | None = None,
        filter: Filter | None = None,  # noqa: A002
    ) -> object:
        """The genres among the `items` with these arguments, by name."""
        reader = info.context
        return await reader.caller.browser.genres(listing_of(reader, _types(types), filter))

    @field
    async def search(
        self,
        info: Info,
        query: str,
        types: list[ItemType] | None = None,
        library_id: strawberry.ID | None = None,
        first: First = 20,
    ) -> Connection[Item]:
        """Titles and names of every type, the best first, forgiving accents and typos. There is
        one page only, and `totalCount` is its length.
        """
        reader, wanted = info.context, [stored(it) for it in types or ()]
        sight = sight_of(reader, library_id)
        ids = await search(reader.context.catalog, sight, query, checked_first(first), wanted)
        return Connection(reader=reader, page=Page(ids, None, False), total=len(ids))

    @field
    async def changes(self, info: Info, since: Since = None, first: First = 500) -> Changes:
        """What is new, different or gone since a cursor."""
        return await read_changes(info.context, since, first)

    @field
    async def libraries(self, info: Info) -> list[Library]:
        """By name. One that is being removed shows only in `status`."""
        libraries = await info.context.libraries()
        return [Library.of(it, info.context) for it in libraries if it.state == "active"]

    @field
    async def status(self, info: Info) -> Status:
        """How the work on each library stands."""
        return Status.of(await read_status(info.context), info.context)

    @field_of(list[Run])
    async def runs(self, info: Info, ids: list[strawberry.ID]) -> object:
        """The walks that a mutation started. For admins."""
        info.context.require_admin()
        return await read_runs(info.context.context.catalog, set(map(from_id, ids)))

    @field_of(list[ParkedTask])
    async def parked_work(
        self, info: Info, library_id: strawberry.ID | None = None, first: First = 50
    ) -> object:
        """Tasks that passing faults kept from finishing, the latest first. For admins."""
        info.context.require_admin()
        selection = Selection(library_id=optional_id(library_id))
        return await read_parked(info.context.context.catalog, selection, checked_first(first))

    @field_of(JSON)
    async def explain(self, info: Info, path: str) -> object:
        """What an absolute path became, or why it was skipped. For admins."""
        info.context.require_admin()
        return msgspec.to_builtins(await explain(info.context.context, path))


def _types(wanted: list[ItemType] | None) -> Any:
    return tuple(sorted(set(map(stored, wanted or ())))) or TITLE_TYPES
