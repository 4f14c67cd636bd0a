"""What an OPF package says about its book: EPUB 2, EPUB 3 and Calibre's metadata.opf."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from shelflist_events.items import MAX_PERSON_CHARS, Credit, Description, Part
from shelflist_events.text import clean_name
from shelflist_media.dates import read_date
from shelflist_media.descriptions import distinct_labels, fit_message, read_number
from shelflist_media.errors import BadMediaError
from shelflist_media.markup import Element, attributes_of, parse_xml, prose_of, tag_of, text_of
from shelflist_media.provider_ids import valid_ids
from shelflist_naming.languages import language_tag

MAX_PACKAGE_BYTES = 8 * 2**20

_PARTS_BY_RELATOR: dict[str, Part] = {
    "aut": "author",
    "author": "author",
    "cre": "author",
    "nrt": "narrator",
    "narrator": "narrator",
    "ill": "illustrator",
    "illustrator": "illustrator",
}
_PUBLICATION_EVENTS = ("original-publication", "publication", "issued", "", "ops-publication")
_PLACEHOLDERS = frozenset({"", "unknown", "unknown author", "untitled"})


class _Entry(NamedTuple):
    """One metadata element. EPUB 2 qualifies it by attributes, EPUB 3 by `refines` elements."""

    element: Element
    text: str
    qualifiers: dict[str, str]


_Entries = defaultdict[str, list[_Entry]]


def describe_package(contents: bytes) -> Description:
    """Return what an OPF file says. Raise `BadMediaError` if it is not one."""
    if len(contents) > MAX_PACKAGE_BYTES:
        raise BadMediaError(
            f"The OPF package is larger than {MAX_PACKAGE_BYTES // 2**20} MiB. "
            "Export the book again."
        )
    return describe_metadata(parse_xml(contents))


def describe_metadata(package: Element) -> Description:
    """Return what the `metadata` element of a parsed package says."""
    metadata = next((found for found in package.iter() if tag_of(found) == "metadata"), None)
    if metadata is None:
        raise BadMediaError("The OPF package has no metadata element. Export the book again.")
    entries = _entries(metadata)
    title, sort_title = _titles(entries)
    year, date = _published(entries["date"] + entries["dcterms:issued"])
    series, index = _series(entries)
    languages = (language_tag(entry.text) for entry in entries["language"])
    blurbs = (prose_of(entry.element) for entry in entries["description"])
    description = Description(
        title=title,
        sort_title=sort_title,
        plot=next(filter(None, blurbs), None),
        year=year,
        date=date,
        number=index,
        language=next(filter(None, languages), None),
        genres=distinct_labels(entry.text for entry in entries["subject"]),
        studios=distinct_labels(entry.text for entry in entries["publisher"]),
        credits=tuple(Credit(name, part) for name, part in dict.fromkeys(_people(entries))),
        collection=series,
        provider_ids=valid_ids(map(_labelled_id, entries["identifier"])),
    )
    return fit_message(description)


def _entries(metadata: Element) -> _Entries:
    """Index what says something: Dublin Core by element name, `meta` by name or property."""
    entries: _Entries = defaultdict(list)
    refinements: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for element in metadata.iterdescendants():
        name, attributes = tag_of(element), attributes_of(element)
        if name.endswith("-metadata"):  # The wrappers of OPF 1.
            continue
        text = clean_name(attributes.get("content") or text_of(element))
        if name == "meta":
            name = attributes.get("property") or attributes.get("name", "")
        if target := attributes.get("refines"):
            refinements[target.removeprefix("#")].setdefault(name, text)
        elif text.casefold() not in _PLACEHOLDERS:
            qualifiers = refinements[attributes["id"]] if "id" in attributes else {}
            qualifiers.update(attributes)
            entries[name].append(_Entry(element, text, qualifiers))
    return entries


def _first(entries: list[_Entry]) -> str:
    return entries[0].text if entries else ""


def _titles(entries: _Entries) -> tuple[str | None, str | None]:
    titles = sorted(entries["title"], key=lambda t: t.qualifiers.get("title-type") != "main")
    file_as = clean_name(titles[0].qualifiers.get("file-as", "")) if titles else ""
    return _first(titles) or None, file_as or _first(entries["calibre:title_sort"]) or None


def _published(dates: list[_Entry]) -> tuple[int | None, str | None]:
    """Return the first publication's date, never that of the file's creation or last change."""
    readings = (
        read_date(entry.text)
        for event in _PUBLICATION_EVENTS
        for entry in dates
        if entry.qualifiers.get("event", "").lower() == event
    )
    return next((reading for reading in readings if reading[0]), (None, None))


def _series(entries: _Entries) -> tuple[str | None, float | None]:
    if name := _first(entries["calibre:series"]):
        return name, read_number(_first(entries["calibre:series_index"]))
    for entry in entries["belongs-to-collection"]:
        if entry.qualifiers.get("collection-type", "series") == "series":
            return entry.text, read_number(entry.qualifiers.get("group-position", ""))
    return None, None


def _people(entries: _Entries) -> Iterator[tuple[str, Part]]:
    for element_name, usual_role in (("creator", "aut"), ("contributor", "")):
        for entry in entries[element_name]:
            role = entry.qualifiers.get("role", "").strip().lower() or usual_role
            if part := _PARTS_BY_RELATOR.get(role):
                yield clean_name(entry.text, MAX_PERSON_CHARS), part


def _labelled_id(entry: _Entry) -> tuple[str, str]:
    """Read `urn:isbn:…`, `isbn:…`, an id with a scheme, or a bare one that may be an ISBN."""
    text = entry.text.lower().removeprefix("urn:").replace("isbn ", "isbn:")
    label, _, value = text.rpartition(":")
    return label or entry.qualifiers.get("scheme", "isbn"), value
