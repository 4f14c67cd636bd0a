"""ComicInfo.xml, the metadata that comic taggers put in an archive."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shelflist_events.items import MAX_PERSON_CHARS, Credit, Description, Part
from shelflist_events.text import clean_name
from shelflist_media.comics import is_litter
from shelflist_media.dates import read_date
from shelflist_media.descriptions import MAX_LABEL_CHARS, distinct_labels, fit_message, read_number
from shelflist_media.errors import BadMediaError
from shelflist_media.markup import Element, attributes_of, parse_xml, prose_of, tag_of, text_of
from shelflist_media.provider_ids import valid_ids
from shelflist_naming.languages import language_tag

MAX_COMIC_INFO_BYTES = 4_000_000

_NAME = "comicinfo.xml"
_PARTS: dict[str, Part] = {"writer": "author", "penciller": "illustrator", "inker": "illustrator"}
_BETWEEN_PEOPLE = re.compile(r"[,;](?! ?(?:jr|sr|ii|iii)\b)", re.IGNORECASE)
_LOWEST_YEAR = 1000


class ComicInfo(NamedTuple):
    description: Description = Description()
    cover_page: int = 0
    is_right_to_left: bool = False


def find_comic_info(names: list[str]) -> str | None:
    """Return the member at the root, or else the one in the archive's only folder."""
    paths = [name.split("/") for name in names if not is_litter(name)]
    folders = {path[0] for path in paths if len(path) > 1}
    deepest = 2 if len(folders) == 1 else 1
    found = (path for path in paths if path[-1].lower() == _NAME and len(path) <= deepest)
    return min(map("/".join, found), key=len, default=None)


def read_comic_info(contents: bytes) -> ComicInfo:
    root = next((it for it in parse_xml(contents).iter() if tag_of(it) == "comicinfo"), None)
    if root is None:
        raise BadMediaError("It has no ComicInfo element. Tag the comic again.")
    elements = {tag_of(element): element for element in reversed(root)}
    values = {name: clean_name(text_of(element)) for name, element in elements.items()}
    year, date = read_date("-".join(values.get(part, "") for part in ("year", "month", "day")))
    rating = values.get("agerating", "")[:MAX_LABEL_CHARS]
    description = Description(
        title=values.get("title") or None,
        plot=(prose_of(elements["summary"]) if "summary" in elements else "") or None,
        year=year,
        date=date,
        number=_number(values),
        certification=None if rating in ("", "Unknown") else rating,
        language=language_tag(values.get("languageiso", "")),
        genres=distinct_labels(re.split("[,;]", values.get("genre", ""))),
        studios=distinct_labels([values.get("publisher", "")]),
        credits=tuple(Credit(name, part) for name, part in dict.fromkeys(_people(values))),
        collection=values.get("series") or None,
        provider_ids=valid_ids([("isbn", values.get("gtin", ""))]),
    )
    is_right_to_left = values.get("manga", "").lower() == "yesandrighttoleft"
    return ComicInfo(fit_message(description), _cover_page(root), is_right_to_left)


def _number(values: dict[str, str]) -> float | None:
    """`Volume` numbers a manga's books, but for American comics it is the run or its year."""
    if number := values.get("number"):
        return read_number(number.removeprefix("#"))
    volume = read_number(values.get("volume", ""))
    return volume if volume is not None and volume < _LOWEST_YEAR else None


def _people(values: dict[str, str]) -> Iterator[tuple[str, Part]]:
    for element, part in _PARTS.items():
        for text in _BETWEEN_PEOPLE.split(values.get(element, "")):
            if name := clean_name(text, MAX_PERSON_CHARS):
                yield name, part


def _cover_page(root: Element) -> int:
    pages = (attributes_of(element) for element in root.iter() if tag_of(element) == "page")
    cover = next((page for page in pages if "frontcover" in page.get("type", "").lower()), {})
    return int(read_number(cover.get("image", "")) or 0)
