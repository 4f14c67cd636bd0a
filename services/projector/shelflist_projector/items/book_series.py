"""Series from books' own metadata or, failing that, from the titles of one author's books."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID, uuid5

from shelflist_events.items import Description, item_key_id
from shelflist_naming.numerals import SPELLED, fraction_of
from shelflist_naming.words import squashed
from shelflist_projector.items.shelves import Described, Group, Member

_VOLUME = r"(?:book|vol(?:ume|\.)?|part|no\.|deel|band|tome)"
_BREAK = r"(?:: | [-–—] )"
_IN_WORDS = rf"(?:{SPELLED}|[ivx]{{1,5}})"
# Shared first words prove nothing ("The Last Day", "The Last Ship"), so a prefix needs an edge.
_PREFIXED = (
    re.compile(
        rf"(?P<prefix>.+?)(?:(?:,? |{_BREAK})(?:{_VOLUME} |#)| )"
        rf"(?P<number>[0-9]{{1,2}}(?:\.5)?)(?:{_BREAK}.+)?",
        re.IGNORECASE,
    ),
    # A number in words needs its "Book": "Henry V" is no sequel.
    re.compile(
        rf"(?P<prefix>.+?)(?:,? |{_BREAK}){_VOLUME} (?P<number>{_IN_WORDS})(?:{_BREAK}.+)?",
        re.IGNORECASE,
    ),
    re.compile(rf"(?P<prefix>.+?){_BREAK}.+"),
    re.compile(r"(?!the |an? )(?P<prefix>\S+ \S+) and the .+", re.IGNORECASE),
)
_EDITION = re.compile(
    r"\b(?:a novel|edition|(?:un)?abridged|annotated|illustrated)\W*$", re.IGNORECASE
)
_NO_NAME = re.compile(rf"{_VOLUME}?[\W\d]*|{_VOLUME} {_IN_WORDS}", re.IGNORECASE)


class _Claim(NamedTuple):
    book: Member
    series: str
    number: float | None = None
    is_certain: bool = False


def book_shelf(book: Member) -> UUID | None:
    """Return the first author or, for an anonymous book, the series that it names."""
    if authors := book.credited("author"):
        return next(iter(authors))
    series = book.description.collection
    return item_key_id(book.library_id, f"series:{squashed(series)}") if series else None


def group_books(shelf_id: UUID, books: Sequence[Member]) -> list[Group]:
    claims: defaultdict[str, list[_Claim]] = defaultdict(list)
    unclaimed: defaultdict[str, list[Member]] = defaultdict(list)
    for book in books:
        if claim := _claim(book):
            claims[squashed(claim.series)].append(claim)
        else:
            unclaimed[squashed(book.description.title or "")].append(book)
    homes = {squashed(it.home.name.title or ""): it.home.id for it in books if it.home}
    groups = []
    for key, claimed in claims.items():
        # "Dune" opens the series of "Dune 2", but "Emma" is no series with "Emma: A Comedy".
        namesakes = unclaimed.get(key, [])
        if _is_series(claimed) or (namesakes and claimed[0].number):
            members = [claim.book for claim in claimed] + namesakes
            numbers = {it.book.id: it.number for it in claimed if it.number is not None}
            name = None if key in homes else _name(claimed)
            groups.append(
                Group(homes.get(key) or uuid5(shelf_id, key), members, name, None, numbers)
            )
    return groups


def _claim(book: Member) -> _Claim | None:
    if series := book.description.collection or (book.home and book.home.name.title):
        return _Claim(book, series, is_certain=True)
    title = book.description.title or ""
    found = next(filter(None, (pattern.fullmatch(title) for pattern in _PREFIXED)), None)
    if not found or _EDITION.search(title) or _NO_NAME.fullmatch(found["prefix"]):
        return None
    if any(squashed(it.name) == squashed(found["prefix"]) for it in book.description.credits):
        return None
    number = found.groupdict().get("number")
    return _Claim(book, found["prefix"], fraction_of(number) if number else None)


def _is_series(claims: Sequence[_Claim]) -> bool:
    titles = {squashed(claim.book.description.title or "") for claim in claims}
    return len(titles) > 1 or any(claim.is_certain for claim in claims)


def _name(claims: Sequence[_Claim]) -> Described:
    surest = max(claims, key=lambda claim: claim.is_certain)
    authors = list(surest.book.credited("author").items())[:1]
    description = Description(title=surest.series, credits=tuple(it for _, it in authors))
    return Described(description, [person for person, _ in authors])
