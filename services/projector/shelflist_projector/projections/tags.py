"""What tracks, books and comics say about themselves: their items' `tags` layer."""

from collections.abc import Sequence
from uuid import UUID

from msgspec.structs import replace

from shelflist_catalog.sql import load_sql
from shelflist_events.audio import TagsRead
from shelflist_events.documents import DocumentsRead
from shelflist_events.items import Description
from shelflist_events.work import Results
from shelflist_projector.batch import Batch
from shelflist_projector.items.layers import LayerRow, add_layers, drop_layers
from shelflist_projector.items.people import People
from shelflist_projector.projections import projects
from shelflist_projector.projections.results import store_results

SQL = load_sql(__file__)

_NOTHING = Description()


async def layer_tags(batch: Batch, facts: Sequence[TagsRead | DocumentsRead]) -> None:
    """The reads come first, so that the server stores the results while credits are resolved."""
    said = [
        (fact.library_id, it.subject_id, it.value.description if it.value else _NOTHING)
        for fact in facts
        for it in fact.outcomes
    ]
    file_ids = {file_id for _library_id, file_id, _description in said}
    people = await People(batch, ((library_id, it) for library_id, _file_id, it in said)).load()
    items = await batch.db.value(dict[UUID, UUID], SQL["items_of_files"], ids=file_ids)
    await drop_layers(batch, file_ids, {"tags"})
    await store_results(batch, list(map(_without_descriptions, facts)))
    batch.changed_files.difference_update(items)  # Spares looking their items up again.
    batch.changed_items.update(items.values())
    latest = {
        file_id: LayerRow(items[file_id], file_id, "tags", it, people.credited(library_id, it))
        for library_id, file_id, it in said
        if file_id in items
    }
    await people.save()
    await add_layers(batch, [layer for layer in latest.values() if layer.description != _NOTHING])


def _without_descriptions(fact: Results) -> Results:
    """They are most of the values, and the layers hold them."""
    outcomes = [
        replace(it, value=it.value and replace(it.value, description=_NOTHING))
        for it in fact.outcomes
    ]
    return replace(fact, outcomes=outcomes)


projects(TagsRead, instead_of=store_results)(layer_tags)
projects(DocumentsRead, instead_of=store_results)(layer_tags)
