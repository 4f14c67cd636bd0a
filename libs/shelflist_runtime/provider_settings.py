"""Which metadata providers are on, where they are and how fast they may be asked."""

import re
from typing import Annotated
from urllib.parse import urlsplit

import msgspec

Rate = Annotated[float, msgspec.Meta(gt=0, le=10_000)]

MAX_LANGUAGES = 8

_PROVIDERS = ("tmdb", "musicbrainz", "coverart", "openlibrary", "wikidata", "wikipedia")
_OPEN_LIBRARY = "https://openlibrary.org"
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{2}))?", re.IGNORECASE | re.ASCII)


class ProviderSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A base URL's own host is trusted even when private, as a mirror's is. No other is."""

    tmdb_key: str = ""  # An API key or a read access token.
    contact: str = ""  # The operator's e-mail address or URL, sent in the User-Agent.
    languages: tuple[str, ...] = ("en",)  # Most wanted first.

    tmdb_url: str = "https://api.themoviedb.org/3"
    musicbrainz_url: str = "https://musicbrainz.org/ws/2"
    coverart_url: str = "https://coverartarchive.org"
    openlibrary_url: str = _OPEN_LIBRARY
    wikidata_url: str = "https://www.wikidata.org"
    wikipedia_url: str = "https://{lang}.wikipedia.org"

    # Requests a second, for the whole cluster.
    tmdb_rate: Rate = 40
    musicbrainz_rate: Rate = 1
    coverart_rate: Rate = 5
    openlibrary_rate: Rate = 3
    wikimedia_rate: Rate = 3  # Wikidata and Wikipedia share one allowance.

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[!-~]*", self.tmdb_key.strip()):
            raise ValueError("tmdb_key holds a space or an unusual character; copy it again")
        if not 1 <= len(self.language_tags) <= MAX_LANGUAGES:
            raise ValueError(f"languages must name from 1 to {MAX_LANGUAGES} languages")
        for provider in _PROVIDERS:
            address = urlsplit(self.base_url(provider))
            if address.scheme not in ("http", "https") or not address.hostname or address.query:
                raise ValueError(f"{provider}_url must look like https://host/path")

    @property
    def language_tags(self) -> tuple[str, ...]:
        """The languages as providers spell them: `nl`, `pt-BR`."""
        return tuple(dict.fromkeys(_language_tag(text) for text in self.languages))

    @property
    def openlibrary_covers_url(self) -> str:
        """Open Library has a host for covers; whatever stands in for it serves them itself."""
        base = self.base_url("openlibrary")
        return "https://covers.openlibrary.org" if base == _OPEN_LIBRARY else base

    def base_url(self, provider: str) -> str:
        return str(getattr(self, f"{provider}_url")).strip().rstrip("/")


def _language_tag(text: str) -> str:
    found = _LANGUAGE.fullmatch(text.strip())
    if not found:
        raise ValueError(f"languages holds {text!r}; write codes such as en, nl or pt-BR")
    language, region = found.groups()
    return f"{language.lower()}-{region.upper()}" if region else language.lower()
