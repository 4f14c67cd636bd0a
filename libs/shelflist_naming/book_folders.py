"""Whether a folder of a book library is one book, or else an author's or a series'."""

import re

import msgspec
from msgspec.structs import replace

from shelflist_naming import parts
from shelflist_naming.authors import split_author, without_author
from shelflist_naming.book_names import BookName, read_book, with_colons
from shelflist_naming.chapters import disc_and_chapter, work_of
from shelflist_naming.dated import is_format, person_name, split_year, without_formats
from shelflist_naming.files import File, files_of, has_file, holds
from shelflist_naming.model import Folder
from shelflist_naming.people import LIKELY, in_spoken_order, likeness
from shelflist_naming.shelves import is_shelf
from shelflist_naming.words import composed, squashed, word_set

WHOLE_RECORDINGS = word_set("m4b aax aaxc aa")
_CALIBRE_FOLDER = re.compile(r"(?P<title>.+) \([0-9]+\)")
_COLLECTED = re.compile(r"(?: -)? (?:e?books|audiobooks|collection|complete works)$", re.IGNORECASE)
_BOOK_SIDECARS = ("metadata.opf", "book.nfo", "album.nfo")
_ANONYMOUS = re.compile("e?book|audiobook|content|text|[0-9]{9,12}[0-9x]|b0[0-9a-z]{8}")


class Shelf(msgspec.Struct, frozen=True):
    """What the folders above a book say of it."""

    author: str | None = None
    series: str | None = None

    def inside(self, name: str) -> "Shelf":
        if (is_shelf(name) and not self.series) or is_format(name):
            return self
        if self.author is None:
            return Shelf(in_spoken_order(person_name(_COLLECTED.sub("", name))))
        series = person_name(without_formats(without_author(name, self.author)))
        # Three folders above a book are a genre, its author and its series.
        return Shelf(in_spoken_order(self.series or self.author), series)

    def corrected_by(self, name: str) -> "Shelf":
        """Tell "Genre/Author/Title - Author" from "Author/Series/Title"."""
        is_signed = self.series and name.casefold().endswith(f" - {self.series.casefold()}")
        return Shelf(self.series) if is_signed else self

    def overruled_by(self, name: str) -> "Shelf":
        """Tell "Book Club/Author - Title" from "Author/Series - Title"."""
        if self.series or not self.author or " - " not in name or likeness(self.author) >= LIKELY:
            return self
        named = split_author(name)[0] if without_author(name, self.author) == name else None
        return Shelf() if named and likeness(named) >= LIKELY else self


def is_book_file(file: File) -> bool:
    return file.kind in ("audio", "document")


def holds_books(folder: Folder) -> bool:
    return holds(folder, "document") or holds(folder, "audio")


def book_of_folder(folder: Folder, shelf: Shelf) -> BookName | None:
    """Return the one book that a folder holds, if it is a book's folder."""
    name = composed(folder.name)
    files = [file for file in files_of(folder, "") if is_book_file(file)]
    shelf = shelf.corrected_by(files[0].stem) if files else shelf
    shelf = shelf.overruled_by(name)
    if book := _calibre_book(folder, name, files, shelf):
        return book
    book = read_book(parts.split_disc(name)[0] or name, shelf.author, shelf.series)
    if not _is_book_folder(folder, files, book, shelf):
        return None
    for file in files[:1] + files[-1:]:  # A file's name may add the year or the author.
        named = read_book(file.stem, book.author, shelf.series)
        if named.key == book.key:
            return replace(book, year=book.year or named.year, author=book.author or named.author)
    return book


def _calibre_book(folder: Folder, name: str, files: list[File], shelf: Shelf) -> BookName | None:
    """Read "Author/Title (57)", whose number is Calibre's own and never a year."""
    found = _CALIBRE_FOLDER.fullmatch(name)
    if not found:
        return None
    if has_file(folder, "metadata.opf"):
        # Audiobookshelf also writes metadata.opf, but does not sign its files' names.
        is_calibre = all(file.kind == "document" or " - " in file.stem for file in files)
    else:
        is_signed = bool(files) and all(" - " in file.stem for file in files)
        is_calibre = is_signed and split_year(name)[1] is None and shelf.author is not None
    title = with_colons(found["title"])
    return BookName(title, author=shelf.series or shelf.author) if is_calibre else None


def _is_book_folder(folder: Folder, files: list[File], book: BookName, shelf: Shelf) -> bool:
    children = [child for child in folder.folders if holds_books(child)]
    pieces = [child for child in children if _is_piece(child, folder, book, shelf)]
    # One misread name must not make a single book of all that an author wrote.
    if len(pieces) < len(children):
        has_book_of_its_own = any(
            holds(child, "audio") for child in children if child not in pieces
        )
        if not shelf.author or (has_book_of_its_own and not pieces):
            return False
    elif pieces or any(has_file(folder, sidecar) for sidecar in _BOOK_SIDECARS):
        return True
    return bool(pieces) or _is_one_book(folder, files, book, shelf)


def _is_piece(child: Folder, folder: Folder, book: BookName, shelf: Shelf) -> bool:
    """Tell whether a folder holds a disc or a format of the book above it."""
    name = composed(child.name)
    if is_format(name) and shelf.author:
        files = [file for file in files_of(child, "") if is_book_file(file)]
        return _is_one_book(folder, files, book, shelf)
    is_numbered = parts.disc_of_folder(name) or parts.part_of_folder(name)
    return bool(is_numbered or parts.repeats_name(name, folder.name)) and holds(child, "audio")


def _is_one_book(folder: Folder, files: list[File], book: BookName, shelf: Shelf) -> bool:
    if not files or (is_shelf(folder.name) and not shelf.author):
        return False
    audio = [file for file in files if file.kind == "audio"]
    if audio and _are_chapters(audio, book, shelf):
        return True
    names = [read_book(file.stem, book.author or book.title, shelf.series) for file in files]
    titles = {squashed(name.title) for name in names}
    own_titles = {title for title in titles if not _ANONYMOUS.fullmatch(title)}
    if own_titles <= {squashed(book.title)} and len({name.number for name in names}) == 1:
        return True
    if not book.author or is_shelf(folder.name) or any(map(holds_books, folder.folders)):
        return False
    if book.number is not None or (shelf.series and len(titles) == 1):
        return True
    if len(titles) > 1:  # A recording may come with its maps.
        return bool(audio) and squashed(book.title) in titles
    shorter, longer = sorted((squashed(book.title), *titles), key=len)
    is_alike = shorter in longer or has_file(folder, "cover.jpg")
    is_volume = read_book(files[0].stem, book.author, book.title).number is not None
    return not is_volume and bool(audio or book.year or is_alike)


def _are_chapters(audio: list[File], book: BookName, shelf: Shelf) -> bool:
    """Tell the pieces of one recording from several whole ones."""
    if all(file.extension in WHOLE_RECORDINGS for file in audio):
        return len(audio) > 1 and _are_one_recording(audio, book, shelf)
    if shelf.author and len(audio) > 1:
        return True
    numbered = sum(disc_and_chapter(file.stem, book.title)[1] is not None for file in audio)
    return numbered * 2 > len(audio)


def _are_one_recording(audio: list[File], book: BookName, shelf: Shelf) -> bool:
    """Tell "Title - Part 2.m4b", a piece, from "02 - Title.m4b", a volume of a series."""
    names = [read_book(file.stem, shelf.author, None) for file in audio]
    if len({squashed(work_of(name.title)) for name in names}) > 1:
        return False
    work = work_of(names[0].title)
    is_of_this_folder = bool(shelf.author) or squashed(work) == squashed(book.title)
    return not work or (is_of_this_folder and all(name.number is None for name in names))
