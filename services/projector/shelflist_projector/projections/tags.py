"""What tracks, books and comics say about themselves: their items' `tags` layer."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.audio import TagsRead
from shelflist_events.documents import DocumentsRead
from shelflist_events.items import Description
from shelflist_projector.batch import Batch
from shelflist_projector.items.layers import LayerRow, replace_layers
from shelflist_projector.items.people import People
from shelflist_projector.projections import projects

SQL = load_sql(__file__)

_NOTHING = Description()


async def layer_tags(batch: Batch, facts: Sequence[TagsRead | DocumentsRead]) -> None:
    said = [
        (fact.library_id, it.subject_id, it.value.description if it.value else _NOTHING)
        for fact in facts
        for it in fact.outcomes
    ]
    file_ids = {file_id for _library_id, file_id, _description in said}
    people = await People(batch, ((library_id, it) for library_id, _file_id, it in said)).load()
    items = await batch.db.value(dict[UUID, UUID], SQL["items_of_files"], ids=file_ids)
    latest = {
        file_id: LayerRow(items[file_id], file_id, "tags", it, people.credited(library_id, it))
        for library_id, file_id, it in said
        if file_id in items
    }
    await people.save()
    layers = [layer for layer in latest.values() if layer.description != _NOTHING]
    await replace_layers(batch, file_ids, {"tags"}, layers)


projects(TagsRead)(layer_tags)
projects(DocumentsRead)(layer_tags)
