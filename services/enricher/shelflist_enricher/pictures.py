"""Fetching a picture into the cache. It is not decoded here: the analyzer does that, sandboxed."""

import asyncio
import re
from hashlib import sha256

from shelflist_enricher.web.errors import AwayError, UnusableError
from shelflist_enricher.web.site import Site
from shelflist_events.answers import Picture
from shelflist_events.enrichment import Download
from shelflist_events.text import clean_name
from shelflist_media.cache import Cache

_SIGNATURE = re.compile(
    rb"(?P<jpg>\xff\xd8\xff)|(?P<png>\x89PNG)|(?P<gif>GIF8)|(?P<webp>RIFF....WEBP)", re.DOTALL
)
_WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)


async def download(site: Site, cache: Cache, picture: Picture) -> Download:
    digest = sha256(" ".join(picture.urls).encode()).hexdigest()[:16]
    problem = "there is no picture"
    for url in picture.urls:
        try:
            if contents := await site.download(url):
                artifact = await asyncio.to_thread(cache.store, contents, _extension(contents))
                return Download(picture.role, picture.provider, digest, artifact)
        except UnusableError as error:
            problem = clean_name(str(error), 200)
    return Download(picture.role, picture.provider, digest, problem=problem)


def _extension(contents: bytes) -> str:
    if _WEB_PAGE.match(contents):
        raise AwayError("sent a web page for a picture")
    if not (found := _SIGNATURE.match(contents)):
        raise UnusableError("it is not a JPEG, PNG, GIF or WebP picture")
    return str(found.lastgroup)
