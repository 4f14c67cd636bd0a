"""The provider ids in an NFO: in its elements, and in links that stand outside them."""

import re
from collections.abc import Iterator

from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_media.markup import attributes_of, text_of
from shelflist_media.provider_ids import provider_named, valid_ids
from shelflist_scanner.sidecars.nfo_fields import Fields

_TITLE_PROVIDERS = frozenset({"tmdb", "imdb", "tvdb", "wikidata"})
_PERSON_PROVIDERS = _TITLE_PROVIDERS | {"musicbrainz_artist", "openlibrary"}
_RELEASE_PROVIDERS = frozenset({"musicbrainz_release", "musicbrainz_release_group", "wikidata"})
# An album.nfo also holds its artist's id, which must not become the album's.
_PROVIDERS: dict[ItemType, frozenset[str]] = {
    "album": _RELEASE_PROVIDERS,
    "book": _RELEASE_PROVIDERS | {"isbn", "openlibrary"},
    **dict.fromkeys(PERSON_TYPES, _PERSON_PROVIDERS),
}
# Whose number the scrapers wrote in `id`, before `uniqueid` came to say so.
_BARE_ID_PROVIDERS: dict[ItemType, str] = {"movie": "tmdb", "show": "tvdb"}

_IMDB = r"imdb\.[a-z.]{2,6}/(?:[a-z-]{2,5}/)?title(?:/|\?)(?:tt)?([0-9]{5,10})\b"
# A short number after "series/" is a title, such as 24 or 1899.
_TVDB_SERIES = r"[a-z.]{0,9}\?tab=series&(?:amp;)?id=|(?:dereferrer/)?series/(?=[0-9]{5})"
_TVDB = rf"thetvdb\.com/(?:{_TVDB_SERIES})([0-9]+)(?![\w-])"
_MBID = r"([0-9a-f-]{36})"
# A release note beside an episode links to its show, so episodes take no id from IMDb links.
_LINKS: dict[ItemType, dict[str, str]] = {
    "movie": {"imdb": _IMDB, "tmdb": r"themoviedb\.org/movie/([0-9]+)"},
    "show": {"imdb": _IMDB, "tmdb": r"themoviedb\.org/tv/([0-9]+)", "tvdb": _TVDB},
    "episode": {"tvdb": r"thetvdb\.com/series/[\w-]+/episodes/([0-9]+)"},
    "artist": {"musicbrainz_artist": rf"musicbrainz\.org/artist/{_MBID}"},
    "album": {
        "musicbrainz_release": rf"musicbrainz\.org/release/{_MBID}",
        "musicbrainz_release_group": rf"musicbrainz\.org/release-group/{_MBID}",
    },
    "author": {"openlibrary": r"openlibrary\.org/authors/(OL[0-9]+A)"},
    "book": {"openlibrary": r"openlibrary\.org/(?:works|books)/(OL[0-9]+[WM])"},
}


def ids_in_elements(fields: Fields, item_type: ItemType) -> dict[str, str]:
    """Return the ids of `uniqueid`, else of elements such as `imdbid`, else of `id`."""
    wanted = _PROVIDERS.get(item_type, _TITLE_PROVIDERS)
    ids = valid_ids(_labelled_ids(fields, item_type))
    imdb_prefix = "nm" if item_type in PERSON_TYPES else "tt"
    return {
        provider: value
        for provider, value in ids.items()
        if provider in wanted and (provider != "imdb" or value.startswith(imdb_prefix))
    }


def ids_in_links(text: str, item_type: ItemType) -> dict[str, str]:
    """Return the ids that links give. Links to two titles at one provider give neither."""
    if not text.strip():
        return {}
    labelled = []
    for provider, pattern in _LINKS.get(item_type, {}).items():
        found = set(re.findall(pattern, text, re.IGNORECASE))
        if len(found) == 1:
            labelled.append((provider, ("tt" if provider == "imdb" else "") + found.pop()))
    if item_type in ("movie", "show"):
        labelled.append(("imdb", text))  # A file that holds the id and nothing else.
    return valid_ids(labelled)


def _labelled_ids(fields: Fields, item_type: ItemType) -> Iterator[tuple[str, str]]:
    unique_ids = fields.elements("uniqueid")
    for element in unique_ids:
        yield attributes_of(element).get("type", ""), text_of(element)
    for tag in fields.by_tag:
        if provider_named(tag):
            yield tag, fields.text(tag)
    for element in fields.elements("id"):
        attributes, text = attributes_of(element), text_of(element)
        yield from attributes.items()
        yield attributes.get("moviedb", "imdb"), text
        if not unique_ids and not attributes and not fields.text("tmdbid", "tvdbid"):
            yield _BARE_ID_PROVIDERS.get(item_type, ""), text
    for element in unique_ids:  # Whatever its type, an IMDb id is known by its shape.
        yield "imdb", text_of(element)
