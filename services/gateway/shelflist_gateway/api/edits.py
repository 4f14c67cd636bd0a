"""The mutations that correct an item."""

# Arguments have the names that the API gives them.
# ruff: noqa: A002

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from typing import Any

import strawberry

from shelflist_actions.edits import choose_artwork, edit_item
from shelflist_actions.identities import identify
from shelflist_actions.segments import (
    clear_bounds,
    find_episodes,
    revert_bounds,
    set_bounds,
    set_search,
)
from shelflist_catalog.segments import HeldEpisode, Search
from shelflist_events import segments
from shelflist_gateway.api.enums import EditableField, ImageRole, SegmentType, stored
from shelflist_gateway.api.fields import field, from_id, optional_id
from shelflist_gateway.api.inputs import ItemEdits, ProviderIdInput
from shelflist_gateway.api.items import Item
from shelflist_gateway.api.reader import Info
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def _unset_segment(
    action: Callable[[Context, Sequence[HeldEpisode], segments.SegmentType], Awaitable[object]],
    description: str,
) -> Any:
    async def resolve(
        info: Info, id: strawberry.ID, type: SegmentType, file_id: strawberry.ID | None = None
    ) -> Item | None:
        await action(info.context.context, await _episodes(info, id, file_id), stored(type))
        return await _reread(info, id)

    return strawberry.field(resolve, description=description)


@strawberry.type
class Corrections:
    @field
    async def edit_item(
        self,
        info: Info,
        id: strawberry.ID,
        values: ItemEdits | None = None,
        revert: list[EditableField] | None = None,
    ) -> Item | None:
        """Set fields above every source, for good, or give them back to the sources."""
        given = asdict(values) if values else {}
        edits = {name: value for name, value in given.items() if value is not strawberry.UNSET}
        await edit_item(info.context.context, from_id(id), edits, list(map(stored, revert or ())))
        return await _reread(info, id)

    @field
    async def choose_artwork(
        self, info: Info, id: strawberry.ID, role: ImageRole, image_id: strawberry.ID | None = None
    ) -> Item | None:
        """Show one of the item's pictures in a role; without `imageId`, the default again."""
        await choose_artwork(info.context.context, from_id(id), stored(role), optional_id(image_id))
        return await _reread(info, id)

    @field
    async def identify(
        self, info: Info, id: strawberry.ID, provider_ids: list[ProviderIdInput]
    ) -> Item | None:
        """Say which record an item is, whose text then follows. An empty list takes that back."""
        ids = {it.provider: it.value for it in provider_ids}
        await identify(info.context.context, from_id(id), ids)
        return await _reread(info, id)

    @field
    async def set_segment(
        self,
        info: Info,
        id: strawberry.ID,
        type: SegmentType,
        start_ms: int,
        end_ms: int,
        file_id: strawberry.ID | None = None,
    ) -> Item | None:
        """Set an episode's intro or outro, in file time. Name the file if it has several."""
        episodes = await _episodes(info, id, file_id)
        await set_bounds(info.context.context, episodes, stored(type), (start_ms, end_ms))
        return await _reread(info, id)

    clear_segment = _unset_segment(
        clear_bounds, "Say that an episode, or each of a season or show, has no such segment."
    )
    revert_segment = _unset_segment(
        revert_bounds, "Go back to what was detected, for an episode, a season or a show."
    )

    @field
    async def set_segment_search(
        self,
        info: Info,
        id: strawberry.ID,
        intro_within_seconds: int | None = None,
        language: str | None = None,
    ) -> Item | None:
        """Say how far in a show's intros may lie, and which audio to listen to."""
        await set_search(info.context.context, from_id(id), Search(intro_within_seconds, language))
        return await _reread(info, id)


async def _reread(info: Info, item_id: str) -> Item | None:
    item: Item | None = await Item.load_one(info.context, info, from_id(item_id))
    return item


async def _episodes(info: Info, item_id: str, file_id: str | None) -> list[HeldEpisode]:
    held = await find_episodes(info.context.context.catalog, str(from_id(item_id)))
    if chosen := [it for it in held if optional_id(file_id) in (None, it.file_id)]:
        return chosen
    raise UsageError("That file is not this item's. Take `fileId` from its `files`.")
