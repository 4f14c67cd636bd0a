"""One signed-in request for a page: who asks, and what they may see."""

import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, TypeVar, get_args
from urllib.parse import urlencode
from uuid import UUID

import msgspec
from litestar.di import NamedDependency
from litestar.exceptions import NotFoundException
from litestar.params import SkipValidation

from shelflist_catalog.browsing import Browser
from shelflist_catalog.enrichment import is_in_use
from shelflist_catalog.items import Detail, Item, read_items
from shelflist_catalog.libraries import Library, read_libraries
from shelflist_catalog.tokens import Token
from shelflist_events.enrichment import PROVIDERS, Provider
from shelflist_events.items import LibraryType
from shelflist_gateway.access import AnyRequest
from shelflist_gateway.files.urls import FileUrls
from shelflist_gateway.pages.rendering import Html, render
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

T = TypeVar("T")

_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


@dataclass(frozen=True)
class Visit:
    context: Context
    browser: Browser
    request: AnyRequest
    token: Token
    libraries: list[Library]
    urls: FileUrls
    csrf: str
    credited: Provider | None  # TMDB wants its notice wherever its data may show.

    @classmethod
    async def begin(cls, context: Context, request: AnyRequest, token: Token) -> "Visit":
        libraries = await read_libraries(context.catalog)
        seen = [it for it in libraries if it.state == "active" and token.sees(it.id)]
        seen.sort(key=lambda library: get_args(LibraryType).index(library.type))
        shared = request.app.state
        urls, csrf = FileUrls(shared.signer, token.id, time.time()), shared.access.csrf_token(token)
        credited = PROVIDERS["tmdb"] if await is_in_use(context.catalog, "tmdb") else None
        return cls(context, shared.browser, request, token, seen, urls, csrf, credited)

    def page(self, template: str, /, **values: object) -> Html:
        return render(template, visit=self, **values)

    async def items(self, ids: Collection[UUID], *details: Detail) -> list[Item]:
        return await read_items(self.context.catalog, self.token.library_ids, ids, details)

    async def item(self, item_id: UUID, *details: Detail) -> Item:
        if not (found := await self.items([item_id], *details)):
            raise NotFoundException("There is no such item, or its files are gone.")
        return found[0]

    def library(self, library_id: UUID) -> Library:
        if not (found := [it for it in self.libraries if it.id == library_id]):
            raise NotFoundException("There is no such library.")
        return found[0]

    def query(self, kind: type[T]) -> T:
        """Read the address's parameters. An empty one counts as left out, as forms send them."""
        return _convert({name: it for name, it in self.request.query_params.items() if it}, kind)

    async def form(self, kind: type[T]) -> T:
        return _convert(dict((await self.request.form()).items()), kind)

    def here(self, **changes: object) -> str:
        """Return this page's address with other parameters. None leaves one out."""
        parameters = {**dict(self.request.query_params.items()), "done": None, **changes}
        query = urlencode({name: it for name, it in parameters.items() if it is not None})
        return self.request.url.path + (f"?{query}" if query else "")


Visiting = NamedDependency[SkipValidation[Visit]]


def local_address(text: object) -> str:
    """Return where a form may lead back to, which is never another site."""
    return text if isinstance(text, str) and _LOCAL_ADDRESS.fullmatch(text) else "/"


def _convert(values: dict[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`")
        raise UsageError(f"A value is wrong: {cause}. Go back and correct it.") from error
