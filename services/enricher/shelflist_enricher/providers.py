"""The providers as the settings describe them, over one wire."""

from collections.abc import Callable
from dataclasses import replace

from shelflist_enricher.findings import Finding
from shelflist_enricher.musicbrainz.finder import MusicBrainz
from shelflist_enricher.openlibrary.finder import OpenLibrary
from shelflist_enricher.tmdb.client import TmdbClient, credentials
from shelflist_enricher.tmdb.seasons import find_season
from shelflist_enricher.tmdb.titles import TitleInquiry
from shelflist_enricher.web.pacing import Pace
from shelflist_enricher.web.site import Site
from shelflist_enricher.web.wire import Wire
from shelflist_enricher.wikimedia.finder import Wikimedia
from shelflist_events.enrichment import Clues
from shelflist_runtime.provider_settings import ProviderSettings

# TMDB's pictures come from a content network, which its limit does not cover.
_PICTURES_PER_TMDB_REQUEST = 10


class Providers:
    def __init__(
        self, settings: ProviderSettings, wire: Wire, pace: Callable[[str, float], Pace]
    ) -> None:
        def site(provider: str, rate: float, allowance: str = "") -> Site:
            base_url = settings.base_url(provider)
            return Site(wire=wire, pace=pace(allowance or provider, rate), base_url=base_url)

        key_params, key_headers = credentials(settings.tmdb_key.strip())
        tmdb = site("tmdb", settings.tmdb_rate)
        tmdb = replace(tmdb, key_params=key_params, key_headers=key_headers, missing_is_json=True)
        musicbrainz = site("musicbrainz", settings.musicbrainz_rate)
        coverart = site("coverart", settings.coverart_rate)
        openlibrary = site("openlibrary", settings.openlibrary_rate)
        wikidata = site("wikidata", settings.wikimedia_rate, "wikimedia")

        def wikipedia(edition: str) -> Site:
            base_url = settings.base_url("wikipedia").replace("{lang}", edition)
            return replace(wikidata, base_url=base_url)

        self._languages = settings.language_tags
        self._tmdb = TmdbClient(tmdb)
        self.musicbrainz = MusicBrainz(
            replace(musicbrainz, missing_is_json=True), coverart.base_url
        )
        self.openlibrary = OpenLibrary(openlibrary, settings.openlibrary_covers_url)
        self.wikimedia = Wikimedia(wikidata, wikipedia, self._languages)
        self.picture_sites = {
            "tmdb": site("tmdb", settings.tmdb_rate * _PICTURES_PER_TMDB_REQUEST, "tmdb-pictures"),
            "coverart": coverart,
            "openlibrary": openlibrary,
            "wikipedia": wikipedia("en"),
        }

    async def find_at_tmdb(self, clues: Clues) -> Finding:
        if clues.type == "season":
            return await find_season(self._tmdb, self._languages, clues)
        return await TitleInquiry(self._tmdb, self._languages, clues).finding()
