"""Replacing what a source says about items, and the pictures that it gives them."""

from collections.abc import Sequence, Set
from uuid import UUID

from shelflist_catalog.columns import table_of
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import Description, Role
from shelflist_projector.batch import Batch

SQL = load_sql(__file__)


class LayerRow(Record, frozen=True):
    item_id: UUID
    origin_id: UUID
    source: str
    description: Description
    people: Sequence[UUID]  # From `People.credited`.
    language: str = ""
    cleared: Sequence[str] = ()


class ArtworkRow(Record, frozen=True):
    item_id: UUID
    origin_id: UUID
    source: str
    role: Role
    node: str
    artifact: str


async def replace_layers(
    batch: Batch, origin_ids: Set[UUID], sources: Set[str], layers: Sequence[LayerRow]
) -> None:
    """Make these the only layers of these sources from these origins, in one step."""
    await drop_layers(batch, origin_ids, sources)
    await add_layers(batch, layers)


async def drop_layers(batch: Batch, origin_ids: Set[UUID], sources: Set[str]) -> None:
    if origin_ids:
        batch.redescribed |= await batch.db.value(
            set[UUID], SQL["drop_layers"], origins=origin_ids, sources=sources
        )


async def add_layers(batch: Batch, layers: Sequence[LayerRow]) -> None:
    if layers:
        batch.redescribed.update([layer.item_id for layer in layers])
        await batch.db.insert(SQL["add_layers"], table_of(layers))


async def replace_artwork(
    batch: Batch, origin_ids: Set[UUID], sources: Set[str], artwork: Sequence[ArtworkRow]
) -> None:
    """Make these the only cached pictures of these sources from these origins, in one step."""
    dropped = await batch.db.value(
        list[ArtworkRow], SQL["drop_artwork"], origins=origin_ids, sources=sources
    )
    await batch.db.execute(SQL["add_artwork"], artwork=list(artwork))
    for row in (*dropped, *artwork):
        batch.changed_items.add(row.item_id)
        batch.subjects["artifact"].add(UUID(row.artifact.partition(".")[0]))
