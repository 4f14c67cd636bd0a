"""Bringing the rows that readers see in line with names, layers and files.

A row depends only on those and on its children, so the result is the same for any batching.
"""

from collections.abc import Sequence
from uuid import UUID

import msgspec

from shelflist_catalog.sql import load_sql
from shelflist_catalog.words import searchable
from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_events.ordering import sort_key
from shelflist_projector.batch import Batch
from shelflist_projector.items.merging import NAME, Fields, Layer, merge
from shelflist_projector.items.regrouping import regroup

SQL = load_sql(__file__)

_CHILDREN_FIRST: Sequence[frozenset[ItemType]] = (
    frozenset({"movie", "episode", "track", "book", "comic_volume"}),
    frozenset({"season", "album", "book_series", "comic_series"}),
    frozenset({"show"}),
    PERSON_TYPES,
)
_ITEMS_AT_ONCE = 5000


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


async def settle(batch: Batch) -> None:
    if not batch.redescribed:
        return
    await regroup(batch)
    types = await batch.db.value(dict[ItemType, set[UUID]], SQL["by_type"], ids=batch.redescribed)
    levels = [set().union(*(types.get(kind, ()) for kind in level)) for level in _CHILDREN_FIRST]
    credited: set[UUID] = set()
    for depth, ids in enumerate(levels[:-1]):
        for draft, row in await _settle_level(batch, ids, credited):
            levels[depth + 1].update(filter(None, (draft.former_parent_id, row.parent_id)))
            now = set(row.people if row.live else ())
            credited |= now
            levels[-1] |= now.symmetric_difference(draft.former_people or ())
    await _settle_people(batch, levels[-1], credited)
    batch.redescribed.clear()


async def _settle_people(batch: Batch, ids: set[UUID], credited: set[UUID]) -> None:
    # Someone live who only gained a credit stays as they are.
    if unsure := (ids & credited) - batch.redescribed:
        ids -= await batch.db.value(set[UUID], SQL["live_among"], ids=unsure)
    if unsure := ids - credited:
        credited |= await batch.db.value(set[UUID], SQL["credited_among"], ids=unsure)
    await _settle_level(batch, ids, credited)


async def _settle_level(
    batch: Batch, ids: set[UUID], credited: set[UUID]
) -> list[tuple[_Draft, _Row]]:
    """Write the rows of items that do not depend on each other; return those that changed."""
    changed: list[tuple[_Draft, _Row]] = []
    waiting = list(ids)
    for start in range(0, len(waiting), _ITEMS_AT_ONCE):
        chunk = set(waiting[start : start + _ITEMS_AT_ONCE])
        drafts = await batch.db.rows(_Draft, SQL["drafts"], ids=chunk)
        rows = [_row(draft, draft.live or draft.id in credited) for draft in drafts]
        written = await batch.db.value(set[UUID], SQL["upsert"], items=rows)
        changed += [pair for pair in zip(drafts, rows, strict=True) if pair[1].id in written]
    batch.changed_items |= ids
    return changed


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
