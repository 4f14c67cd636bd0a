"""A book library: author, series and book folders. An e-book and its recording are one book."""

from shelflist_events.items import Description, Part
from shelflist_naming import parts
from shelflist_naming.book_folders import (
    WHOLE_RECORDINGS,
    Shelf,
    book_of_folder,
    holds_books,
    is_book_file,
)
from shelflist_naming.book_names import BookName, read_book
from shelflist_naming.chapters import disc_and_chapter
from shelflist_naming.files import File, files_of
from shelflist_naming.layout import Layout, credit
from shelflist_naming.lists import with_numbers_set_off
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.words import composed, shown, squashed


def place(layout: Layout, root: Folder) -> None:
    _place_shelf(layout, root, "", Shelf(), None)


def _place_folder(layout: Layout, folder: Folder, prefix: str, shelf: Shelf) -> None:
    name = composed(folder.name)
    if book := book_of_folder(folder, shelf):
        _place_book(layout, folder, prefix, _book_item(layout, book), parts.split_disc(name)[1])
    else:
        inner = shelf.inside(name)
        owner = _owner(layout, folder, inner) if inner != shelf and folder.files else None
        _place_shelf(layout, folder, prefix, inner, owner)


def _owner(layout: Layout, folder: Folder, shelf: Shelf) -> Item | None:
    """Return the author or series that a folder's own art and NFO are of."""
    if shelf.series:
        return _series_item(layout, shelf.author, shelf.series) if holds_books(folder) else None
    return layout.person("author", shelf.author) if shelf.author else None


def _place_shelf(
    layout: Layout, folder: Folder, prefix: str, shelf: Shelf, owner: Item | None
) -> None:
    """Place a folder in which each file is a book of its own."""
    neighbours = Neighbours(layout, owner)
    files = files_of(folder, prefix)
    books = [file for file in files if is_book_file(file)]
    for file, stem in zip(books, with_numbers_set_off([it.stem for it in books]), strict=True):
        here = shelf.corrected_by(stem).overruled_by(stem)
        book = _book_item(layout, read_book(stem, here.author, here.series))
        neighbours.add(file, _whole(file, book, "book named by its file"))
    neighbours.place_all(file for file in files if not is_book_file(file))
    for child in folder.folders:
        if is_sidecar_folder(child, "audio", "document"):
            neighbours.place_folder(child, f"{prefix}{child.name}/")
        else:
            _place_folder(layout, child, f"{prefix}{child.name}/", shelf)


def _place_book(layout: Layout, folder: Folder, prefix: str, book: Item, disc: int | None) -> None:
    neighbours = Neighbours(layout, book)
    files = files_of(folder, prefix)
    is_one_recording = disc is None and sum(file.kind == "audio" for file in files) == 1
    for file in filter(is_book_file, files):
        neighbours.add(file, _piece(file, book, disc, is_one_recording))
    neighbours.place_all(file for file in files if not is_book_file(file))
    for child in folder.folders:
        path = f"{prefix}{child.name}/"
        if holds_books(child):
            own_disc = parts.piece_of_folder(composed(child.name))
            _place_book(layout, child, path, book, own_disc or disc)
        else:
            neighbours.place_folder(child, path)


def _piece(file: File, book: Item, disc: int | None, is_one_recording: bool) -> Placement:
    if file.kind == "document" or (is_one_recording and file.extension in WHOLE_RECORDINGS):
        return _whole(file, book, "book of its folder")
    named_disc, chapter = disc_and_chapter(file.stem, book.description.title or "")
    if is_one_recording and chapter is None:
        return _whole(file, book, "book of its folder")
    return Placement(
        path=file.path,
        kind="audio",
        rule="chapter of its folder's book",
        role="chapter",
        item=book,
        disc=disc or named_disc,
        track=chapter,
    )


def _whole(file: File, book: Item, rule: str) -> Placement:
    return Placement(path=file.path, kind=file.kind, rule=rule, role="book", item=book)


def _series_item(layout: Layout, author: str | None, series: str) -> Item:
    people = (credit(author, "author"),) if author else ()
    key = f"book:{squashed(author or '')}/series:{squashed(series)}"
    return layout.item("book_series", key, Description(title=shown(series), credits=people))


def _book_item(layout: Layout, book: BookName) -> Item:
    series = _series_item(layout, book.author, book.series) if book.series else None
    named: dict[Part, str | None] = {"author": book.author, "narrator": book.narrator}
    people = tuple(credit(name, part) for part, name in named.items() if name)
    description = Description(
        title=shown(book.title), year=book.year, number=book.number, credits=people
    )
    above = series.key if series else f"book:{squashed(book.author or '')}"
    return layout.item("book", f"{above}/{book.key}", description, series)
