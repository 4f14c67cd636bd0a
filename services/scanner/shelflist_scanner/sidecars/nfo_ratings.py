"""An NFO's ratings, each brought to a scale of ten."""

import re
from collections.abc import Iterator

from shelflist_events.items import MAX_LIST_ENTRIES, Rating
from shelflist_events.text import clean_name
from shelflist_media.descriptions import read_number
from shelflist_media.markup import Element, attributes_of, text_of
from shelflist_media.provider_ids import provider_named
from shelflist_scanner.sidecars.nfo_fields import Fields

_MAX_SOURCE_CHARS = 40
_VOTES = re.compile(r"[0-9]{1,9}|[0-9]{1,3}(?:[.,'\s][0-9]{3}){1,2}")
# The elements that stand alone, with the source and the scale that each implies.
_LONE_RATINGS = {
    "rating": ("default", "10"),
    "communityrating": ("default", "10"),
    "criticrating": ("critics", "100"),
    "userrating": ("user", "10"),
}


def read_ratings(fields: Fields) -> tuple[Rating, ...]:
    """Return one rating per source, the file's default first."""
    by_source: dict[str, Rating] = {}
    for rating in filter(None, _ratings(fields)):
        by_source.setdefault(rating.source, rating)
    return tuple(by_source.values())[:MAX_LIST_ENTRIES]


def _ratings(fields: Fields) -> Iterator[Rating | None]:
    listed = [
        (attributes_of(entry), entry) for group in fields.elements("ratings") for entry in group
    ]
    listed.sort(key=lambda pair: pair[0].get("default", "").lower() != "true")
    for attributes, entry in listed:
        yield _rating(entry, attributes.get("name", ""), attributes.get("max", "10"), "")
    for tag, (source, scale) in _LONE_RATINGS.items():
        for element in fields.by_tag.get(tag, ()):
            votes = fields.text("votes") if source == "default" else ""
            yield _rating(element, source, attributes_of(element).get("max", scale), votes)


def _rating(element: Element, name: str, scale: str, votes: str) -> Rating | None:
    if len(element):
        fields = Fields(element)
        text, votes = fields.text("value"), fields.text("votes")
    else:
        text = text_of(element)
    score, _, stated_scale = text.replace("%", "/100").partition("/")
    value, best = read_number(score), read_number(stated_scale or scale)
    if not value or not best or value > best:  # Zero is what tools write for "not rated".
        return None
    source = clean_name(name, _MAX_SOURCE_CHARS).lower() or "default"
    count = int(re.sub(r"[^0-9]", "", votes)) if _VOTES.fullmatch(votes) else 0
    return Rating(provider_named(source) or source, round(value * 10 / best, 3), count or None)
