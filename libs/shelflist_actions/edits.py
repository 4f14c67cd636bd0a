"""Correcting an item. An edit outranks every source, until it is reverted."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

import msgspec

from shelflist_actions.items import get_item
from shelflist_actions.options import checked_language
from shelflist_catalog.subjects import pictures_of
from shelflist_events.edits import ArtworkChosen, ItemEdited
from shelflist_events.items import (
    MAX_CREDITS,
    MAX_LIST_ENTRIES,
    MAX_PERSON_CHARS,
    Description,
    Role,
)
from shelflist_events.text import MAX_NAME_CHARS, clean_name, clean_prose
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

# Provider ids are set by identifying an item, which also fetches what they stand for.
EDITABLE_FIELDS = tuple(name for name in Description.__struct_fields__ if name != "provider_ids")

_RANGES = {"year": (1, 9999), "number": (0, 1e6), "disc": (0, 9999), "runtime_minutes": (0, 1e6)}


async def edit_item(
    context: Context, item_id: UUID, values: Mapping[str, object], reverted: Sequence[str] = ()
) -> None:
    """Set fields of a Description; None or an empty value clears one."""
    item = await get_item(context.catalog, item_id)
    if unknown := sorted({*values, *reverted} - {*EDITABLE_FIELDS}):
        raise UsageError(
            f"{unknown[0]!r} cannot be edited. Choose from: {', '.join(EDITABLE_FIELDS)}."
        )
    cleaned = {name: _clean(name, msgspec.to_builtins(value)) for name, value in values.items()}
    cleared = [name for name, value in cleaned.items() if value in (None, "", [])]
    if "title" in cleared:
        raise UsageError("A title cannot be empty. Revert it to get the one from the files back.")
    description = _describe({name: value for name, value in cleaned.items() if name not in cleared})
    await context.record(
        ItemEdited(
            library_id=item.library_id,
            item_id=item.id,
            values=description,
            cleared=cleared,
            reverted=reverted,
        )
    )


async def choose_artwork(
    context: Context, item_id: UUID, role: Role, image_id: UUID | None
) -> None:
    """Show one of the item's pictures in a role, or with None the default again."""
    item = await get_item(context.catalog, item_id)
    if image_id and image_id not in {
        it.image_id for it in await pictures_of(context.catalog, item_id)
    }:
        raise UsageError(f"{image_id} is not a picture of {item.title!r}. Choose one of its own.")
    await context.record(
        ArtworkChosen(library_id=item.library_id, item_id=item.id, role=role, image_id=image_id)
    )


def _clean(name: str, value: Any, limit: int = MAX_NAME_CHARS) -> Any:
    match value:
        case str():
            return clean_prose(value) if name == "plot" else clean_name(value, limit)
        case list() | tuple():
            if len(value) > (most := MAX_CREDITS if name == "credits" else MAX_LIST_ENTRIES):
                raise UsageError(f"{name} can hold at most {most} entries. Leave some out.")
            return [entry for it in value if (entry := _clean(name, it, MAX_PERSON_CHARS))]
        case dict():
            return {clean_name(key): _clean(name, it, limit) for key, it in value.items()}
    return value


def _describe(values: Mapping[str, Any]) -> Description:
    try:
        description = msgspec.convert(values, Description, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"Wrong value: {str(error).replace('`$.', '`')}.") from error
    for name, (low, high) in _RANGES.items():
        if name in values and not low <= getattr(description, name) <= high:
            raise UsageError(f"{name} must be between {low} and {high:.0f}.")
    if not all(0 <= it.value <= 10 and (it.votes or 0) >= 0 for it in description.ratings):
        raise UsageError("A rating must be between 0 and 10, and its votes cannot be negative.")
    if not all(credit.name for credit in description.credits):
        raise UsageError("A credit has no name. Give it one, or leave it out.")
    return msgspec.structs.replace(
        description,
        date=description.date and _day(description.date),
        language=description.language and checked_language("language", description.language),
    )


def _day(text: str) -> str:
    try:
        return datetime.date.fromisoformat(text).isoformat()
    except ValueError as error:
        raise UsageError(f"{text!r} is not a date. Write YYYY-MM-DD.") from error
