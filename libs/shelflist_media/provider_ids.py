"""Provider ids as files spell them. They end up in URLs, so each must have its provider's shape."""

import re
from collections.abc import Iterable
from functools import lru_cache

_NUMBER = re.compile(r"[1-9][0-9]{0,9}")
_UUID = re.compile(r"(?!0{8}-0{4})[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SHAPES = {
    "tmdb": _NUMBER,
    "tvdb": _NUMBER,
    "imdb": re.compile(r"(?:tt|nm)(?!0+$)[0-9]{5,10}"),
    "musicbrainz_artist": _UUID,
    "musicbrainz_recording": _UUID,
    "musicbrainz_release": _UUID,
    "musicbrainz_release_group": _UUID,
    "openlibrary": re.compile(r"OL[0-9]{1,12}[AMW]"),
    "isbn": re.compile(r"(?!0{9})[0-9]{9}[0-9X]|97[89][0-9]{10}"),
    "wikidata": re.compile(r"Q[1-9][0-9]{0,11}"),
}
_UPPER_CASE = frozenset({"openlibrary", "isbn", "wikidata"})
_SPELLINGS = {provider.replace("_", ""): provider for provider in _SHAPES} | {
    "themoviedb": "tmdb",
    "thetvdb": "tvdb",
    "musicbrainzalbum": "musicbrainz_release",
    "ol": "openlibrary",
    "isbn10": "isbn",
    "isbn13": "isbn",
}
_PUNCTUATION = re.compile(r"[\s_.\-\u2010-\u2015]")


@lru_cache(maxsize=512)
def provider_named(label: str) -> str | None:
    """Return the provider that a label such as "TheMovieDb" or "imdb_id" stands for."""
    return _SPELLINGS.get(_PUNCTUATION.sub("", label).lower().removesuffix("id"))


def valid_ids(labelled: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return the first well-formed id for each known provider among (label, id) pairs."""
    ids: dict[str, str] = {}
    for label, text in labelled:
        provider = provider_named(label[:40])
        if provider is None or provider in ids:
            continue
        value = _PUNCTUATION.sub("", text) if provider == "isbn" else text.strip()
        value = value.upper() if provider in _UPPER_CASE else value.lower()
        if _SHAPES[provider].fullmatch(value) and (provider != "isbn" or _isbn_adds_up(value)):
            ids[provider] = value
    return ids


def _isbn_adds_up(isbn: str) -> bool:
    digits = [10 if digit == "X" else int(digit) for digit in isbn]
    if len(digits) == 10:
        return sum(place * digit for place, digit in enumerate(digits, 1)) % 11 == 0
    return (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10 == 0
