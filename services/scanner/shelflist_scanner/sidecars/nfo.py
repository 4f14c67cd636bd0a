"""What an NFO file, or Calibre's metadata.opf, says about its item."""

import re
from collections.abc import Iterator

import msgspec

from shelflist_events.items import PERSON_TYPES, Description, ItemType
from shelflist_media.dates import read_date, year_of
from shelflist_media.descriptions import MAX_LABEL_CHARS, distinct_labels, fit_message, read_number
from shelflist_media.errors import BadMediaError
from shelflist_media.markup import Element, parse_xml, tag_of
from shelflist_media.opf import describe_metadata
from shelflist_scanner.sidecars.nfo_fields import Fields
from shelflist_scanner.sidecars.nfo_ids import ids_in_elements, ids_in_links
from shelflist_scanner.sidecars.nfo_people import read_credits
from shelflist_scanner.sidecars.nfo_ratings import read_ratings

MAX_NFO_BYTES = 2 * 2**20
MAX_ROOTS = 200

_ROOTS: dict[ItemType, frozenset[str]] = {
    "movie": frozenset({"movie", "musicvideo"}),
    "show": frozenset({"tvshow", "series"}),
    "season": frozenset({"season", "seasondetails"}),
    "episode": frozenset({"episodedetails", "episode"}),
    "artist": frozenset({"artist", "person"}),
    "album": frozenset({"album"}),
    "author": frozenset({"author", "artist", "person"}),
    "book": frozenset({"book", "audiobook", "album", "package"}),
}
_ANY_ROOT = frozenset().union(*_ROOTS.values())
_DATE_TAGS: dict[ItemType, tuple[str, ...]] = {
    "episode": ("aired", "premiered", "releasedate"),
    "artist": ("born", "birthdate", "formed"),
    "author": ("born", "birthdate"),
}
_RELEASE_DATE_TAGS = ("premiered", "originalreleasedate", "releasedate", "published", "aired")
# Kodi exports an unset date as the start of Unix time, less a second.
_UNSET_DATE = "1969-12-31"
_RUNTIME = re.compile(
    r"(?:(0?[0-9]|[0-9]{2}(?= ?h|:[0-9]+:)) ?(?:h[a-z]*|:) ?)?"  # Hours; 95:10 has none.
    r"(?:([0-9]{1,4})(?:[.,:][0-9]+)? ?(?:m[a-z]*\.?)?)?",
    re.IGNORECASE,
)
_CERTIFICATION_LABEL = re.compile(r"^(?:[^:/]+:)?\s*(?:Rated\s+)?", re.IGNORECASE)
_NOTHING = Description()


def read_nfo(contents: bytes, item_type: ItemType) -> list[Description]:
    """Return a description for each root element about this type of item that says something.

    Raise `BadMediaError` if the file is too large, or is XML of which nothing can be read.
    """
    if len(contents) > MAX_NFO_BYTES:
        raise BadMediaError(
            f"It is larger than {MAX_NFO_BYTES // 2**20} MiB, the limit for an NFO. "
            "Export it again without embedded images, or remove it."
        )
    document = parse_xml(contents)
    roots = list(_roots(document, item_type))
    if len(roots) > MAX_ROOTS:
        raise BadMediaError(
            f"It describes more than {MAX_ROOTS} items. Give each media file an NFO of its own."
        )
    descriptions = [_describe(root, item_type) for root in roots] or [_NOTHING]
    if linked := ids_in_links(_text_outside(document), item_type):
        ids = linked | descriptions[0].provider_ids
        descriptions[0] = msgspec.structs.replace(descriptions[0], provider_ids=ids)
    return [fit_message(description) for description in descriptions if description != _NOTHING]


def _roots(document: Element, item_type: ItemType) -> Iterator[Element]:
    """Yield the roots for this type, also from within a wrapper such as `xbmcmultiepisode`."""
    wanted = _ROOTS.get(item_type, frozenset())
    for element in document:
        if (tag := tag_of(element)) in wanted:
            yield element
        elif tag not in _ANY_ROOT:
            yield from (child for child in element if tag_of(child) in wanted)


def _text_outside(document: Element) -> str:
    """Return the text where a link names the item. Inside a root, it may name anything."""
    parts = [document.text or ""]
    for element in document:
        if tag_of(element) not in _ANY_ROOT:  # A release note's "<b>" or "<GROUP>".
            parts += _text_outside(element), *element.attrib.values()
        parts.append(element.tail or "")
    return " ".join(parts)


def _describe(root: Element, item_type: ItemType) -> Description:
    if tag_of(root) == "package":
        return describe_metadata(root)
    fields = Fields(root)
    year, date = _year_and_date(fields, item_type)
    title_tags = ("name", "title") if item_type in PERSON_TYPES else ("title", "localtitle", "name")
    return Description(
        title=fields.name(*title_tags, "seasonname"),
        original_title=fields.name("originaltitle"),
        sort_title=fields.name("sorttitle", "sortname"),
        tagline=fields.name("tagline"),
        plot=fields.prose("biography", "review", "plot", "description", "overview", "outline"),
        year=year,
        date=date,
        number=read_number(fields.text("episode")) if item_type == "episode" else None,
        runtime_minutes=_minutes(fields.text("runtime")),
        certification=_certification(fields.name("mpaa", "certification")),
        genres=distinct_labels(fields.values("genre")),
        studios=distinct_labels(fields.values("studio", "label", "publisher")),
        ratings=read_ratings(fields),
        credits=read_credits(fields, item_type),
        collection=_collection(fields, item_type),
        provider_ids=ids_in_elements(fields, item_type),
    )


def _year_and_date(fields: Fields, item_type: ItemType) -> tuple[int | None, str | None]:
    texts = fields.texts(*_DATE_TAGS.get(item_type, _RELEASE_DATE_TAGS))
    readings = [read_date(text) for text in texts if text != _UNSET_DATE]
    year = year_of(fields.text("year", "productionyear"))
    if year == 1969 and _UNSET_DATE in texts:
        year = None
    year = year or next((found for found, _ in readings if found), None)
    return year, next((date for _, date in readings if date), None)


def _minutes(text: str) -> int | None:
    """Read "95", "95 min", "1h 35m" or "1:35:00"."""
    found = _RUNTIME.fullmatch(text)
    return (int(found[1] or 0) * 60 + int(found[2] or 0) or None) if found else None


def _certification(text: str | None) -> str | None:
    """Return "PG-13" for "Rated PG-13", "US:PG-13" or "US:PG-13 / GB:12"."""
    if text is None:
        return None
    return _CERTIFICATION_LABEL.sub("", text.partition(" / ")[0])[:MAX_LABEL_CHARS].strip() or None


def _collection(fields: Fields, item_type: ItemType) -> str | None:
    tags = ("series", "set") if item_type == "book" else ("set",)
    for element in fields.elements(*tags):
        if len(element):
            return Fields(element).name("name", "setname")
    return fields.name(*tags)
