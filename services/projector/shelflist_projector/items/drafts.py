"""All that an item's row follows from."""

from collections.abc import Awaitable, Callable, Sequence, Set
from datetime import datetime
from uuid import UUID

import msgspec

from shelflist_catalog.sql import load_sql
from shelflist_events.items import ItemType
from shelflist_projector.batch import Batch
from shelflist_projector.items.merging import NAME, Fields, Layer

SQL = load_sql(__file__)

LEAVES: Sequence[ItemType] = ("movie", "episode", "track", "book", "comic_volume")


class Standing(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """The part of an item's row that other items' rows rest on."""

    parent_id: UUID | None = None
    live: bool = False
    added_at: datetime | None = None
    people: Sequence[UUID] = ()


class Draft(msgspec.Struct, gc=False, kw_only=True):
    id: UUID
    library_id: UUID | None
    type: ItemType
    description: Fields  # As its name gives it.
    people: Sequence[UUID] = ()
    parent_id: UUID | None = None  # Likewise.
    regrouped_parent_id: UUID | None = None
    shelf_id: UUID | None = None
    layers: list[Layer] = []
    live: bool = False  # By its files or its children.
    added_at: datetime | None = None
    former: Standing | None = None

    @property
    def name(self) -> Layer:
        return Layer(NAME, self.description, self.people)


async def ask_for_drafts(batch: Batch, ids: Set[UUID]) -> Callable[[], Awaitable[list[Draft]]]:
    return await batch.db.ask(Draft, SQL["drafts"], ids=ids)


async def read_drafts(batch: Batch, ids: Set[UUID]) -> list[Draft]:
    return await batch.db.rows(Draft, SQL["drafts"], ids=ids) if ids else []
