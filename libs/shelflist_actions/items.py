"""Naming an item by its id, its path or its title."""

import os
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from shelflist_actions.scans import locate
from shelflist_catalog.database import Queries
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.subjects import Subject, item_by_id, items_at, items_by_title
from shelflist_events.text import clean_name
from shelflist_runtime.errors import UsageError

_CHOICES_SHOWN = 5


async def get_item(catalog: Queries, item_id: UUID) -> Subject:
    if not (item := await item_by_id(catalog, item_id)):
        raise UsageError(f"There is no item {item_id}. Take its id from the export or the API.")
    return item


async def find_item(catalog: Queries, reference: str) -> Subject:
    """Return the one item that an id, a file, a folder or a title stands for."""
    with suppress(ValueError):
        return await get_item(catalog, UUID(reference))
    places = locate(await read_libraries(catalog), os.path.abspath(reference))
    found = [
        it
        for _library, home, path in places
        if path
        for it in await items_at(catalog, home.id, path)
    ]
    found = found or await items_by_title(catalog, clean_name(reference))
    if not found:
        raise UsageError(
            f"No item is called {reference!r}. Give its exact title, its path or its id."
        )
    if len(found) > 1:
        raise UsageError(f"{reference!r} fits {len(found)} items. Give one id: {_choices(found)}")
    return found[0]


def label(item: Subject) -> str:
    return f"{item.type.replace('_', ' ')} {item.title}" + (f" ({item.year})" if item.year else "")


def _choices(items: Sequence[Subject]) -> str:
    more = "; …" if len(items) > _CHOICES_SHOWN else ""
    return "; ".join(f"{item.id} is {label(item)}" for item in items[:_CHOICES_SHOWN]) + more
