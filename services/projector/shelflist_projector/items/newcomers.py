"""Drafts of the items that a listing brings into being, of which the catalog knows no more."""

from collections.abc import Iterable, Mapping, Set
from uuid import UUID

import msgspec

from shelflist_events.walks import ListedFile
from shelflist_projector.items.drafts import Draft
from shelflist_projector.items.layers import LayerRow
from shelflist_projector.items.merging import Layer


def complete_drafts(
    named: Iterable[Draft],
    files: Iterable[tuple[ListedFile, Mapping[str, UUID]]],
    layers: Iterable[LayerRow],
    former_files: Set[UUID],
) -> list[Draft]:
    """Give new items their files and layers. Leave out any that has a file with a past."""
    drafts = {draft.id: draft for draft in named}
    sidecar_paths = {}
    for file, item_ids in files:
        if file.layers:
            sidecar_paths[file.id] = file.path
        for key in filter(None, (file.item, *file.further_items)):
            if file.id in former_files:
                drafts.pop(item_ids[key], None)
            elif draft := drafts.get(item_ids[key]):
                draft.live = True
                draft.added_at = min(draft.added_at or file.added_at, file.added_at)
    for row in layers:
        if draft := drafts.get(row.item_id):
            fields = msgspec.to_builtins(row.description)
            path = sidecar_paths[row.origin_id]
            draft.layers.append(Layer(row.source, fields, row.people, path=path))
    return list(drafts.values())
