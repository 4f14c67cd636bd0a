"""People's corrections, and their requests to redo work."""

from collections.abc import Sequence

import msgspec

from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.edits import ArtworkChosen, GapsRecounted, ItemEdited, RefreshForced
from shelflist_events.items import Description
from shelflist_projector.batch import Batch
from shelflist_projector.items.layers import LayerRow, replace_layers
from shelflist_projector.items.people import People
from shelflist_projector.projections import projects
from shelflist_projector.projections.results import unpark

SQL = load_sql(__file__)


class _Edits(Record, frozen=True):
    description: dict[str, object] = {}
    cleared: frozenset[str] = frozenset()


@projects(ItemEdited)
async def edit_items(batch: Batch, facts: Sequence[ItemEdited]) -> None:
    for fact in facts:
        before = await batch.db.row(_Edits, SQL["edits"], id=fact.item_id) or _Edits()
        values = msgspec.to_builtins(fact.values)
        dropped = {*fact.cleared, *fact.reverted}
        kept = {name: value for name, value in before.description.items() if name not in dropped}
        description = msgspec.convert(kept | values, Description)
        cleared = sorted((before.cleared | {*fact.cleared}) - {*fact.reverted, *values})

        people = await People(batch, [(fact.library_id, description)]).load()
        credited = people.credited(fact.library_id, description)
        await people.save()
        layer = LayerRow(fact.item_id, fact.item_id, "edit", description, credited, cleared=cleared)
        await replace_layers(batch, {fact.item_id}, {"edit"}, [layer])


@projects(ArtworkChosen)
async def choose_artwork(batch: Batch, facts: Sequence[ArtworkChosen]) -> None:
    for fact in facts:
        statement = SQL["choose_artwork" if fact.image_id else "unchoose_artwork"]
        await batch.db.execute(statement, id=fact.item_id, role=fact.role, image_id=fact.image_id)
        batch.changed_items.add(fact.item_id)


@projects(RefreshForced)
async def force_refresh(batch: Batch, facts: Sequence[RefreshForced]) -> None:
    for fact in facts:
        await batch.db.execute(SQL["force"], library_id=fact.library_id, item_id=fact.item_id)
    batch.recount()


@projects(GapsRecounted)
async def recount_gaps(batch: Batch, facts: Sequence[GapsRecounted]) -> None:
    for fact in facts:
        await unpark(batch, fact.library_id)
    batch.recount()
