"""What one operation reads with: its caller's sight, batched lookups, and a budget."""

import time
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar
from uuid import UUID

import strawberry
from strawberry.dataloader import DataLoader

from shelflist_actions.scans import choose_libraries
from shelflist_catalog.enrichment import Attribution, read_attributions
from shelflist_catalog.items import Item, read_items
from shelflist_catalog.libraries import Library, read_libraries
from shelflist_catalog.listings import Listing, Page, Relation, Window
from shelflist_gateway.api.caller import Caller
from shelflist_gateway.api.documents import Document
from shelflist_gateway.api.errors import ForbiddenError, LimitError
from shelflist_gateway.api.fields import from_id
from shelflist_gateway.files.urls import FileUrls

K = TypeVar("K")
V = TypeVar("V")

MAX_FIRST = 1_000
MAX_COST = 200_000


class Reader:
    def __init__(self, caller: Caller, document: Document) -> None:
        if caller.token is None:
            raise ForbiddenError("This token was revoked. Ask for a new one.")
        self.caller = caller
        self.context = caller.context
        self.token = caller.token
        self.sight = caller.token.library_ids
        self._document = document
        self._cost = 0
        self._loaders: dict[Hashable, DataLoader[Any, Any]] = {}

    @cached_property
    def urls(self) -> FileUrls:
        return FileUrls(self.caller.signer, self.token.id, time.time(), self.caller.origin)

    async def anew(self) -> "Reader":
        """Return the reader for a subscription's next event."""
        await self.caller.check_token()
        return Reader(self.caller, self._document)

    def require_admin(self) -> None:
        if not self.token.is_admin:
            raise ForbiddenError("This needs an admin token.")

    def charge(self, info: "Info", count: int) -> None:
        """Count the work on a list before it is done."""
        self._cost += count * sum(map(self._document.fields_under, info._raw_info.field_nodes))
        if self._cost > MAX_COST:
            raise LimitError(
                f"A request may cost {MAX_COST}, counting each selected field once per item. "
                "Ask for smaller pages or fewer fields."
            )

    async def libraries(self, library_id: str | None = None) -> list[Library]:
        """Return the libraries in sight, or only the one named."""
        seen = [it for it in await read_libraries(self.context.catalog) if self.token.sees(it.id)]
        return seen if library_id is None else choose_libraries(seen, str(from_id(library_id)))

    async def items(self, info: "Info", ids: Sequence[UUID]) -> list[Item]:
        self.charge(info, len(ids))
        return await self._load("items", self._read_items, ids)

    async def related(
        self, relation: Relation, owner: UUID, listing: Listing, window: Window
    ) -> tuple[Page, int]:
        read = partial(self._read_related, relation, listing, window)
        return await self._load((relation, listing, window), read, owner)

    async def attributions(self, item_id: UUID) -> list[Attribution]:
        return await self._load("attributions", self._read_attributions, item_id)

    def _load(
        self, kind: Hashable, read: Callable[[list[K]], Awaitable[Sequence[V]]], key: K
    ) -> Awaitable[V]:
        """Gather a level's lookups into one statement. Keep nothing: a mutation may follow."""
        if kind not in self._loaders:
            self._loaders[kind] = DataLoader(read, cache=False)
        return self._loaders[kind].load(key)

    async def _read_items(self, lists: Iterable[Sequence[UUID]]) -> list[list[Item]]:
        wanted = {item_id for ids in lists for item_id in ids}
        items = await read_items(self.context.catalog, self.sight, wanted, self._document.details)
        found = {item.id: item for item in items}
        return [[found[it] for it in ids if it in found] for ids in lists]

    async def _read_related(
        self, relation: Relation, listing: Listing, window: Window, owners: list[UUID]
    ) -> list[tuple[Page, int]]:
        pages = await self.caller.browser.related(relation, owners, listing, window)
        return [pages[owner] for owner in owners]

    async def _read_attributions(self, ids: list[UUID]) -> list[list[Attribution]]:
        found = await read_attributions(self.context.catalog, set(ids))
        return [found.get(item_id, []) for item_id in ids]


Info = strawberry.Info[Reader, None]


def checked_first(first: int) -> int:
    if not 0 <= first <= MAX_FIRST:
        raise LimitError(f"`first` must be between 0 and {MAX_FIRST}. Follow the cursor for more.")
    return first
