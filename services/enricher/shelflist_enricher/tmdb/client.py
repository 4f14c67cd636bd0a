"""TMDB's endpoints."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from shelflist_enricher.languages import primary
from shelflist_enricher.tmdb.replies import (
    Configuration,
    Details,
    Found,
    ImageHost,
    Page,
    Season,
    Titled,
)
from shelflist_enricher.web.site import Site

Kind = Literal["movie", "tv", "person"]

MAX_SEARCH_PAGES = 5

_APPENDED: dict[Kind, str] = {
    "movie": "credits,images,external_ids,translations,release_dates",
    "tv": "aggregate_credits,credits,images,external_ids,translations,content_ratings",
    "person": "external_ids,translations",
}


def credentials(key: str) -> tuple[dict[str, str], dict[str, str]]:
    """Return a key as query parameters and headers. A read access token is a JWT; a key is not."""
    return ({}, {"Authorization": f"Bearer {key}"}) if "." in key else ({"api_key": key}, {})


class TmdbClient:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._image_host: ImageHost | None = None
        self._configuring = asyncio.Lock()

    async def image_host(self) -> ImageHost:
        """A mirror may have no configuration. Its text is still good, without pictures."""
        async with self._configuring:
            if self._image_host is None:
                configuration = await self._site.look_up("/configuration", Configuration)
                self._image_host = configuration.images if configuration else ImageHost("")
            return self._image_host

    async def search(self, kind: Kind, text: str, year: int | None, language: str) -> list[Titled]:
        """Read on past the first page, where a title's equal may be."""
        params: dict[str, str | int] = {"query": text, "language": language}
        if year:
            params["primary_release_year" if kind == "movie" else "first_air_date_year"] = year
        results: list[Titled] = []
        for number in range(1, MAX_SEARCH_PAGES + 1):
            page = await self._site.ask(f"/search/{kind}", Page, page=number, **params)
            results += page.results
            if number >= page.total_pages or not page.results:
                break
        return results

    async def find(self, kind: Kind, source: str, foreign_id: str) -> list[Titled]:
        path = f"/find/{foreign_id}"
        found = await self._site.look_up(path, Found, external_source=f"{source}_id") or Found()
        return found.movie_results if kind == "movie" else found.tv_results

    async def details(self, kind: Kind, id_: str, languages: Sequence[str]) -> Details | None:
        """Return all that is needed in one request, with its own text in the first language."""
        details = await self._site.look_up(
            f"/{kind}/{id_}",
            Details,
            language=languages[0],
            append_to_response=_APPENDED[kind],
            include_image_language=",".join([*map(primary, languages), "null"]),
        )
        return details if details and (details.title or details.name) else None

    async def season(self, show_id: str, number: int, language: str) -> Season | None:
        season = await self._site.look_up(
            f"/tv/{show_id}/season/{number}", Season, language=language
        )
        return season if season and season.episodes else None
