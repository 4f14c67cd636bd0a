"""The mutations that correct an item."""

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
from shelflist_gateway.api.enums import EditableField, ImageRole, Part, SegmentType, stored
from shelflist_gateway.api.fields import about, field, from_id
from shelflist_gateway.api.items import Item
from shelflist_gateway.api.reader import Info
from shelflist_runtime.errors import UsageError


def _optional(description: str) -> Any:
    return about(description, default=strawberry.UNSET)


@strawberry.input(description="Someone's share in an item.")
class CreditInput:
    name: str = about("The person's.")
    part: Part = about("What they did.")
    role: str | None = about("The character played.", default=None)


@strawberry.input(description="A score.")
class RatingInput:
    source: str = about("Who gave it.")
    value: float = about("Out of ten.")
    votes: int | None = about("How many people it stands for.", default=None)


@strawberry.input(description="What a provider calls an item.")
class ProviderIdInput:
    provider: str = about("Such as `tmdb` or `imdb`.")
    value: str = about("Such as `603`.")


@strawberry.input(description="A field that is left out stays as it is, and null empties it.")
class ItemEdits:
    title: str | None = _optional("It cannot be emptied.")
    original_title: str | None = _optional("In its own language.")
    sort_title: str | None = _optional("What to sort it by.")
    tagline: str | None = _optional("One line.")
    plot: str | None = _optional("Plain text.")
    year: int | None = _optional("Of its release.")
    date: str | None = _optional("YYYY-MM-DD.")
    number: float | None = _optional("Of a season, episode, track or volume.")
    disc: int | None = _optional("Of a track.")
    runtime_minutes: int | None = _optional("Its stated length.")
    certification: str | None = _optional("Its age rating.")
    language: str | None = _optional("The one that it was made in.")
    genres: list[str] | None = _optional("All of them.")
    studios: list[str] | None = _optional("All of them.")
    ratings: list[RatingInput] | None = _optional("All of them.")
    credits: list[CreditInput] | None = _optional("All of each part that is named.")
    artist_text: str | None = _optional("A track's artists as they are displayed.")
    collection: str | None = _optional("The set or series that it is part of.")


@strawberry.type
class Corrections:
    @field
    async def edit_item(
        self,
        info: Info,
        id: strawberry.ID,  # noqa: A002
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
        self,
        info: Info,
        id: strawberry.ID,  # noqa: A002
        role: ImageRole,
        image_id: strawberry.ID | None = None,
    ) -> Item | None:
        """Show one of the item's pictures in a role; without `imageId`, the default again."""
        image = None if image_id is None else from_id(image_id)
        await choose_artwork(info.context.context, from_id(id), stored(role), image)
        return await _reread(info, id)

    @field
    async def identify(
        self,
        info: Info,
        id: strawberry.ID,  # noqa: A002
        provider_ids: list[ProviderIdInput],
    ) -> Item | None:
        """Say which record an item is, whose text then follows. An empty list takes that back."""
        ids = {it.provider: it.value for it in provider_ids}
        await identify(info.context.context, from_id(id), ids)
        return await _reread(info, id)

    @field
    async def set_segment(
        self,
        info: Info,
        id: strawberry.ID,  # noqa: A002
        type: SegmentType,  # noqa: A002
        start_ms: int,
        end_ms: int,
        file_id: strawberry.ID | None = None,
    ) -> Item | None:
        """Set an episode's intro or outro, in file time. Name the file if it has several."""
        episodes = await _episodes(info, id, file_id)
        await set_bounds(info.context.context, episodes, stored(type), (start_ms, end_ms))
        return await _reread(info, id)

    @field
    async def clear_segment(
        self,
        info: Info,
        id: strawberry.ID,  # noqa: A002
        type: SegmentType,  # noqa: A002
        file_id: strawberry.ID | None = None,
    ) -> Item | None:
        """Say that an episode, or each of a season or show, has no such segment."""
        await clear_bounds(info.context.context, await _episodes(info, id, file_id), stored(type))
        return await _reread(info, id)

    @field
    async def revert_segment(
        self,
        info: Info,
        id: strawberry.ID,  # noqa: A002
        type: SegmentType,  # noqa: A002
        file_id: strawberry.ID | None = None,
    ) -> Item | None:
        """Go back to what was detected, for an episode, a season or a show."""
        await revert_bounds(info.context.context, await _episodes(info, id, file_id), stored(type))
        return await _reread(info, id)

    @field
    async def set_segment_search(
        self,
        info: Info,
        id: strawberry.ID,  # noqa: A002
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
    if chosen := [it for it in held if file_id is None or it.file_id == from_id(file_id)]:
        return chosen
    raise UsageError("That file is not this item's. Take `fileId` from its `files`.")
