"""The row that readers see of an item."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import msgspec

from shelflist_catalog.words import searchable
from shelflist_events.items import ItemType
from shelflist_events.ordering import sort_key
from shelflist_projector.items.drafts import Draft
from shelflist_projector.items.merging import Fields, merge


class Row(msgspec.Struct, frozen=True, gc=False, kw_only=True):
    id: UUID
    library_id: UUID | None
    parent_id: UUID | None
    added_at: datetime | None
    number: float | None
    disc: int | None
    year: int | None
    live: bool
    type: ItemType
    title: str
    sort_key: str
    description: Fields
    people: Sequence[UUID]
    sources: dict[str, str]
    translations: dict[str, Fields]
    unidentified: bool
    words: str


def row_of(draft: Draft) -> Row:
    merged = merge(draft.name, draft.layers)
    description = merged.description
    title = description.get("title", "")
    known = "year" in description or "provider_ids" in description or "title" in merged.sources
    return Row(
        id=draft.id,
        library_id=draft.library_id,
        parent_id=draft.regrouped_parent_id or draft.parent_id,
        added_at=draft.added_at,
        number=description.get("number"),
        disc=description.get("disc"),
        year=description.get("year"),
        live=draft.live,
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
