"""Identifying books and authors."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from shelflist_enricher import ladder
from shelflist_enricher.findings import Finding, found, known_ids, missed, reason_for, undecided
from shelflist_enricher.ladder import Hit
from shelflist_enricher.openlibrary.entries import author_entry, book_entry
from shelflist_enricher.openlibrary.replies import Document, Result, Results, id_of
from shelflist_enricher.web.errors import UnusableError
from shelflist_enricher.web.site import Site
from shelflist_events.enrichment import Clues

MAX_MERGES = 5

_FIELDS = "key,title,author_name,author_key,first_publish_year,cover_i"
_FOLDERS = {"A": "authors", "M": "books", "W": "works"}
_ID = re.compile(r"OL[0-9]{1,12}[AMW]")


class OpenLibrary:
    def __init__(self, site: Site, covers_url: str) -> None:
        self._site = site
        self._covers_url = covers_url

    async def find(self, clues: Clues) -> Finding:
        return await (self._find_book if clues.type == "book" else self._find_author)(clues)

    async def _find_book(self, clues: Clues) -> Finding:
        ids, reason = known_ids(clues)
        if ids.get("openlibrary", "").endswith(("M", "W")):
            return await self._book(clues, await self._document(ids["openlibrary"]), reason)
        if "isbn" in ids and (edition := await self._read(f"/isbn/{ids['isbn']}")):
            return await self._book(clues, edition, "ISBN")
        by_author = {"author": clues.creators[0]} if clues.creators else {}
        results = await self._search(title=ladder.search_text(clues.title), **by_author)
        hits = book_survivors(results, clues)
        if len(hits) != 1:
            return undecided(clues, hits, "openlibrary")
        return await self._book(
            clues, await self._document(hits[0].id), reason_for(hits[0]), results
        )

    async def _book(
        self, clues: Clues, book: Document | None, reason: str, results: Sequence[Result] = ()
    ) -> Finding:
        if not (book and book.title):
            return missed(clues, "Open Library has no book with this id")
        if book.key.endswith("W") and not book.first_publish_date:
            # Few works state their year, but search results do.
            results = results or await self._search(title=book.title)
            years = (it.first_publish_year for it in results if id_of(it.key) == id_of(book.key))
            book = replace(book, first_publish_date=str(next(years, None) or ""))
        work = await self._document(id_of(book.works[0].key)) if book.works else None
        entry = book_entry(book if work else None, work or book, self._covers_url)
        return found(f"openlibrary.{id_of(book.key)}", entry, reason)

    async def _find_author(self, clues: Clues) -> Finding:
        ids, reason = known_ids(clues)
        if not (id_ := ids.get("openlibrary", "")).endswith("A"):
            hits = author_survivors(await self._search(author=clues.title), clues)
            if len(hits) != 1:
                return undecided(clues, hits, "openlibrary")
            id_, reason = hits[0].id, reason_for(hits[0])
        author = await self._document(id_)
        if not (author and author.name):
            return missed(clues, "Open Library has no author with this id")
        entry = author_entry(author, self._covers_url)
        return found(f"openlibrary.{id_of(author.key)}", entry, reason)

    async def _search(self, **terms: str) -> list[Result]:
        return (await self._site.ask("/search.json", Results, fields=_FIELDS, **terms)).docs

    async def _document(self, id_: str) -> Document | None:
        return await self._read(_path(id_))

    async def _read(self, path: str) -> Document | None:
        for _merge in range(MAX_MERGES + 1):
            document = await self._site.look_up(f"{path}.json", Document)
            kind = document.type.key if document and document.type else None
            if not document or kind == "/type/delete":
                return None
            if kind != "/type/redirect":  # Records that are no redirect can have a location too.
                return replace(document, key=_path(id_of(document.key)))
            path = _path(id_of(document.location or ""))
        raise UnusableError("merged records lead to each other")


def book_survivors(results: Sequence[Result], clues: Clues) -> list[Hit]:
    hits = [
        Hit(id_of(it.key), (it.title,), it.first_publish_year, {"note": ", ".join(it.author_name)})
        for it in results
        if _ID.fullmatch(id_of(it.key)) and (not clues.creators or _is_by(it, clues.creators))
    ]
    hits = ladder.titled(hits, clues.title)
    if not clues.creators:
        return ladder.dated(hits, clues.year)
    hits = [hit.noting("author", "match") for hit in hits]
    return ladder.dated(hits, clues.year) or hits  # An edition carries its own year.


def author_survivors(results: Sequence[Result], clues: Clues) -> list[Hit]:
    """Return the authors of that name or, among several, those who wrote a book that is here."""
    credited = [
        (key, called, result.title)
        for result in results
        for key, called in zip(result.author_key, result.author_name, strict=False)
        if _ID.fullmatch(key) and _same_person(called, clues.title)
    ]
    hits = {key: Hit(key, (called,), receipt={"name": "match"}) for key, called, _ in credited}
    writers = {
        key for key, _, title in credited if any(ladder.same_name(title, it) for it in clues.works)
    }
    return ladder.preferring(list(hits.values()), "book", lambda hit: hit.id in writers)


def _is_by(result: Result, creators: Sequence[str]) -> bool:
    return any(_same_person(theirs, ours) for theirs in result.author_name for ours in creators)


def _same_person(one: str, other: str) -> bool:
    """Compare names, either of which may be written "Dahl, Roald"."""
    return ladder.same_name(*(" ".join(reversed(it.split(",", 1))) for it in (one, other)))


def _path(id_: str) -> str:
    if not _ID.fullmatch(id_):
        raise UnusableError("a reply holds a malformed id")
    return f"/{_FOLDERS[id_[-1]]}/{id_}"
