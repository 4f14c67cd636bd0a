"""The types of item, and how they lead to each other."""

from typing import Any

import strawberry

from shelflist_catalog import holdings
from shelflist_events.items import PERSON_TYPES
from shelflist_gateway.api.enums import Sort
from shelflist_gateway.api.fields import BigInt, about, field
from shelflist_gateway.api.files import File
from shelflist_gateway.api.items import Item
from shelflist_gateway.api.lists import Connection, related_list
from shelflist_gateway.api.reader import Info


def _files() -> Any:
    def files(root: Item) -> list[File]:
        """What is played or read, in order. Each edition's files stand together."""
        return _present(root, holdings.main_files(root.record.files))

    return field(files)


def _extras() -> Any:
    def extras(root: Item) -> list[File]:
        """Trailers, samples and bonus material."""
        return _present(root, holdings.extras(root.record.files))

    return field(extras)


def _present(item: Item, files: list[holdings.HeldFile]) -> list[File]:
    return [File.held_by(item.record, file, item.reader) for file in files]


def _above(graphql_type: str, description: str, levels: int = 1) -> Any:
    async def resolve(root: Item, info: Info) -> Item | None:
        item: Item | None = root
        for _level in range(levels):
            item = item and await Item.load_one(root.reader, info, item.record.parent_id)
        return item

    return strawberry.field(resolve, description=description, graphql_type=f"{graphql_type} | None")


@strawberry.type(description="A film, in all its editions.")
class Movie(Item, types=["movie"]):
    files = _files()
    extras = _extras()


@strawberry.type(description="One episode. It may share its file with others.")
class Episode(Item, types=["episode"]):
    number: float | None = about("Within its season; null if it is known only by its date.")
    season = _above("Season", "The season that holds it.")
    show = _above("Show", "The show that holds it.", levels=2)
    files = _files()
    extras = _extras()


@strawberry.type(description="A season of a show.")
class Season(Item, types=["season"]):
    number: float | None = about("0 holds the specials.")
    show = _above("Show", "The show that holds it.")
    episodes = related_list(
        Connection[Episode], "Its episodes.", "children", Sort.NUMBER, "episode"
    )
    extras = _extras()


@strawberry.type(description="A television series.")
class Show(Item, types=["show"]):
    seasons = related_list(Connection[Season], "Its seasons.", "children", Sort.NUMBER, "season")
    episodes = related_list(
        Connection[Episode], "Those of all its seasons.", "grandchildren", Sort.NUMBER, "episode"
    )
    extras = _extras()


@strawberry.type(description="A song or other recording.")
class Track(Item, types=["track"]):
    disc: int | None = about("Within its album.")
    number: float | None = about("On its disc.")
    artist_text: str | None = about("Its artists as its tag displays them. See `credits` too.")
    album = _above("Album", "The album that holds it, and that has its cover.")
    files = _files()


@strawberry.type(description="An album. Its artists are among its `credits`.")
class Album(Item, types=["album"]):
    tracks = related_list(Connection[Track], "Its tracks.", "children", Sort.NUMBER, "track")


@strawberry.type(description="A chapter of an audiobook.")
class BookChapter:
    title: str | None = about("Its name.")
    file: File = about("The file that it is in.")
    start_ms: BigInt = about("In that file's time.")
    end_ms: BigInt = about("In that file's time.")


@strawberry.type(description="A book, to read or to listen to.")
class Book(Item, types=["book"]):
    number: float | None = about("Within its series.")
    series = _above("BookSeries", "The series that holds it.")
    files = _files()

    @field
    def chapters(self, info: Info) -> list[BookChapter]:
        """Of its audio, across all its files."""
        chapters = holdings.book_chapters(self.record.files)
        self.reader.charge(info, len(chapters))
        return [
            BookChapter(
                title=chapter.title,
                file=File.held_by(self.record, file, self.reader),
                start_ms=BigInt(chapter.start_ms),
                end_ms=BigInt(chapter.end_ms),
            )
            for file, chapter in chapters
        ]


@strawberry.type(description="A series of books.")
class BookSeries(Item, types=["book_series"]):
    books = related_list(Connection[Book], "Its books.", "children", Sort.NUMBER, "book")


@strawberry.type(description="An issue or volume of a comic.")
class ComicVolume(Item, types=["comic_volume"]):
    number: float | None = about("Within its series.")
    series = _above("ComicSeries", "The series that holds it.")
    files = _files()


@strawberry.type(description="A series of comics.")
class ComicSeries(Item, types=["comic_series"]):
    volumes = related_list(
        Connection[ComicVolume], "Its volumes.", "children", Sort.NUMBER, "comic_volume"
    )


@strawberry.type(description="An artist, an author, or one of a cast or crew.")
class Person(Item, types=PERSON_TYPES):
    works = related_list(
        Connection[Item],
        "All that credits them. Each one's `credits(personId:)` says what they did.",
        "works",
        Sort.YEAR,
        *("movie", "show", "episode", "album", "track", "book", "comic_series", "comic_volume"),
    )
    albums = related_list(Connection[Album], "Their own albums.", "works", Sort.YEAR, "album")
    appears_on = related_list(
        Connection[Album],
        "Others' albums with a track of theirs.",
        "appearances",
        Sort.YEAR,
        "album",
    )
    tracks = related_list(Connection[Track], "Also as a guest.", "works", Sort.TITLE, "track")
    books = related_list(Connection[Book], "Also as a narrator.", "works", Sort.YEAR, "book")
