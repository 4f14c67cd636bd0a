"""Embedded covers, and the hashes of cached pictures."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.artwork import ArtifactsHashed, CoversKept
from shelflist_projector.batch import Batch
from shelflist_projector.items.layers import ArtworkRow, replace_artwork
from shelflist_projector.projections import projects

SQL = load_sql(__file__)


@projects(CoversKept)
async def keep_covers(batch: Batch, facts: Sequence[CoversKept]) -> None:
    latest = {it.subject_id: (fact.node, it.value) for fact in facts for it in fact.outcomes}
    covers = [
        ArtworkRow(item_id, item_id, "embedded", "poster", node, cover.artifact)
        for item_id, (node, cover) in latest.items()
        if node and cover
    ]
    await replace_artwork(batch, set(latest), {"embedded"}, covers)


@projects(ArtifactsHashed)
async def note_hashed_artwork(batch: Batch, facts: Sequence[ArtifactsHashed]) -> None:
    image_ids = {outcome.subject_id for fact in facts for outcome in fact.outcomes}
    batch.changed_items |= await batch.db.value(set[UUID], SQL["pictured"], ids=image_ids)
