"""Bringing the rows that readers see in line with names, layers and files.

A row depends only on those and on its children, so the result is the same for any batching.
"""

import asyncio
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

import msgspec

from shelflist_catalog.sql import load_sql
from shelflist_catalog.words import searchable
from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_events.ordering import sort_key
from shelflist_projector.batch import Batch
from shelflist_projector.items.merging import NAME, Fields, Layer, merge
from shelflist_projector.items.regrouping import PARENT_TYPE, regroup

SQL = load_sql(__file__)

_CHILDREN_FIRST: Sequence[frozenset[ItemType]] = (
    frozenset({"movie", "episode", "track", "book", "comic_volume"}),
    frozenset({"season", "album", "book_series", "comic_series"}),
    frozenset({"show"}),
    PERSON_TYPES,
)
_ITEMS_AT_ONCE = 400
_SHELVED_AT_ONCE = 4000


class _Draft(msgspec.Struct, frozen=True, gc=False):
    id: UUID
    library_id: str | None
    parent_id: UUID | None
    type: ItemType
    description: Fields
    people: list[UUID]
    layers: list[Layer] | None
    live: bool
    added_at: str | None
    former_parent_id: UUID | None
    former_people: list[UUID] | None  # Those whom it kept live.


class _Row(msgspec.Struct, frozen=True, gc=False):
    id: UUID
    library_id: str | None
    parent_id: UUID | None
    added_at: str | None
    number: float | None
    disc: int | None
    year: int | None
    live: bool
    type: ItemType
    title: str
    sort_key: str
    description: Fields
    people: list[UUID]
    sources: dict[str, str]
    translations: dict[str, Fields]
    unidentified: bool
    words: str


class _Change(NamedTuple):
    """What some rows that changed mean for other items."""

    parents: set[UUID]
    credited: set[UUID]
    people_gained_or_lost: set[UUID]


async def settle(batch: Batch) -> None:
    if not batch.redescribed:
        return
    types = await _by_type(batch, batch.redescribed)
    given = set(batch.redescribed)
    for chunk in _chunks(
        [it for kind in PARENT_TYPE for it in types.get(kind, ())], _SHELVED_AT_ONCE
    ):
        await regroup(batch, chunk)
    for kind, ids_of_kind in (await _by_type(batch, batch.redescribed - given)).items():
        types.setdefault(kind, []).extend(ids_of_kind)
    levels = [set().union(*(types.get(kind, ()) for kind in level)) for level in _CHILDREN_FIRST]
    credited: set[UUID] = set()
    for depth, ids in enumerate(levels[:-1]):
        for change in await _settle_level(batch, ids, credited):
            levels[depth + 1] |= change.parents
            levels[-1] |= change.people_gained_or_lost
            credited |= change.credited
    await _settle_people(batch, levels[-1], credited)
    batch.redescribed.clear()


async def _settle_people(batch: Batch, ids: set[UUID], credited: set[UUID]) -> None:
    # Someone live who only gained a credit stays as they are.
    if unsure := (ids & credited) - batch.redescribed:
        ids -= await batch.db.value(set[UUID], SQL["live_among"], ids=unsure)
    if unsure := ids - credited:
        credited |= await batch.db.value(set[UUID], SQL["credited_among"], ids=unsure)
    await _settle_level(batch, ids, credited)


async def _by_type(batch: Batch, ids: set[UUID]) -> dict[ItemType, list[UUID]]:
    """Return the ids by type, with siblings together."""
    return await batch.db.value(dict[ItemType, list[UUID]], SQL["by_type"], ids=ids) if ids else {}


def _chunks(ids: Sequence[UUID], size: int) -> Iterator[set[UUID]]:
    return (set(ids[start : start + size]) for start in range(0, len(ids), size))


async def _settle_level(batch: Batch, ids: set[UUID], credited: set[UUID]) -> list[_Change]:
    """Write the rows of items that do not depend on each other."""
    chunks = _chunks(list(ids), _ITEMS_AT_ONCE)

    async def take_turns() -> list[_Change]:
        return [await _settle_chunk(batch, chunk, credited) for chunk in chunks]

    # Two share the connection, so that one merges layers while the server works for the other.
    halves = await asyncio.gather(take_turns(), take_turns(), return_exceptions=True)
    batch.changed_items |= ids
    changes = []
    for half in halves:
        if isinstance(half, BaseException):
            raise half
        changes += half
    return changes


async def _settle_chunk(batch: Batch, ids: set[UUID], credited: set[UUID]) -> _Change:
    drafts = await batch.db.rows(_Draft, SQL["drafts"], ids=ids)
    rows = [_row(draft, draft.live or draft.id in credited) for draft in drafts]
    written = await batch.db.value(set[UUID], SQL["upsert"], items=rows)
    change = _Change(set(), set(), set())
    for draft, row in zip(drafts, rows, strict=True):
        if row.id in written:
            now = set(row.people if row.live else ())
            change.parents.update(filter(None, (draft.former_parent_id, row.parent_id)))
            change.credited.update(now)
            change.people_gained_or_lost.update(now.symmetric_difference(draft.former_people or ()))
    return change


def _row(draft: _Draft, live: bool) -> _Row:
    merged = merge(Layer(NAME, draft.description, draft.people), draft.layers or ())
    description = merged.description
    title = description.get("title", "")
    known = "year" in description or "provider_ids" in description or "title" in merged.sources
    return _Row(
        id=draft.id,
        library_id=draft.library_id,
        parent_id=draft.parent_id,
        added_at=draft.added_at,
        number=description.get("number"),
        disc=description.get("disc"),
        year=description.get("year"),
        live=live,
        type=draft.type,
        title=title,
        sort_key=sort_key(description.get("sort_title") or title),
        description=description,
        people=merged.people,
        sources=merged.sources,
        translations=merged.translations,
        unidentified=draft.type in ("movie", "show") and not known,
        words=searchable(description, merged.translations),
    )
