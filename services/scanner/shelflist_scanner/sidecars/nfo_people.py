"""The people whom an NFO credits."""

from collections.abc import Iterator

from shelflist_events.items import MAX_PERSON_CHARS, PERSON_TYPES, Credit, ItemType, Part
from shelflist_events.text import clean_name
from shelflist_media.markup import Element, attributes_of, tag_of, text_of
from shelflist_media.provider_ids import valid_ids
from shelflist_scanner.sidecars.nfo_fields import Fields, split_values
from shelflist_scanner.sidecars.nfo_ids import ids_in_elements

_CREW: dict[str, Part] = {
    "director": "director",
    "credits": "writer",
    "writer": "writer",
    "producer": "producer",
    "composer": "composer",
}
_PARTS_BY_TAG: dict[ItemType, dict[str, Part]] = {
    "album": {"albumartistcredits": "album_artist", "albumartist": "album_artist"},
    "book": {
        "author": "author",
        "writer": "author",
        "albumartistcredits": "author",
        "albumartist": "author",
        "artist": "author",
        "narrator": "narrator",
        "illustrator": "illustrator",
    },
}
# Jellyfin writes everyone as an `actor`, with a `type`.
_PARTS_BY_TYPE: dict[str, Part] = _CREW | {"": "actor", "actor": "actor", "gueststar": "actor"}
_PLAIN_ACTOR_TAGS = frozenset({"name", "role", "order", "sortorder", "type", "thumb", "profile"})
_UNRANKED = 10**6


def read_credits(fields: Fields, item_type: ItemType) -> tuple[Credit, ...]:
    """Return the crew, then the cast in billing order, so that a cap only cuts small parts."""
    if item_type in PERSON_TYPES:
        return ()
    crew = [
        credit
        for tag, part in _PARTS_BY_TAG.get(item_type, _CREW).items()
        for element in fields.by_tag.get(tag, ())
        for credit in _crew(element, part)
    ]
    actors = fields.elements("actor")
    actors += [actor for wrapper in fields.elements("actors") for actor in wrapper]
    cast = sorted(filter(None, map(_ranked_actor, actors)), key=lambda ranked: ranked[0])
    return _without_repeats(crew + [credit for _, credit in cast])


def _crew(element: Element, part: Part) -> Iterator[Credit]:
    if len(element):
        fields = Fields(element)
        names, ids = [fields.text("name", "artist")], ids_in_elements(fields, "person")
    else:
        names = split_values(element.text or "")
        ids = valid_ids(attributes_of(element).items()) if len(names) == 1 else {}
    for text in names:
        if name := clean_name(text, MAX_PERSON_CHARS).strip(", "):
            yield Credit(name, part, provider_ids=ids)


def _ranked_actor(element: Element) -> tuple[int, Credit] | None:
    # Most of an NFO is actors, so they do without the cost of `Fields` unless they have ids.
    texts = {tag_of(child): child.text or "" for child in element}
    name = clean_name(texts.get("name", "") if texts else text_of(element), MAX_PERSON_CHARS)
    part = _PARTS_BY_TYPE.get(texts.get("type", "").strip().lower())
    if not name or part is None:
        return None
    role = clean_name(texts.get("role", ""), MAX_PERSON_CHARS) if part == "actor" else None
    ids = {} if texts.keys() <= _PLAIN_ACTOR_TAGS else ids_in_elements(Fields(element), "person")
    order = (texts.get("order") or texts.get("sortorder", "")).strip()
    rank = int(order) if order.isdecimal() and len(order) < 7 else _UNRANKED
    return rank if part == "actor" else -1, Credit(name, part, role or None, ids)


def _without_repeats(listed: list[Credit]) -> tuple[Credit, ...]:
    """Merge what is said twice of one person in one part, unless ids tell two people apart."""
    kept: dict[tuple[object, ...], Credit] = {}
    for credit in listed:
        key = (credit.name.casefold(), credit.part)
        first = kept.setdefault(key, credit)
        if first is credit:
            continue
        ids = credit.provider_ids | first.provider_ids
        if credit.provider_ids.items() <= ids.items():
            kept[key] = Credit(first.name, first.part, first.role or credit.role, ids)
        else:
            kept.setdefault((*key, *credit.provider_ids.items()), credit)
    return tuple(kept.values())
