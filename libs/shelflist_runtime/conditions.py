"""Putting a message in `status`, and taking it out again."""

from uuid import UUID

from shelflist_catalog.conditions import read_conditions
from shelflist_events.conditions import ConditionChanged
from shelflist_events.text import clean_name
from shelflist_runtime.context import Context


async def set_condition(
    context: Context, topic: str, message: str | None, library_id: UUID | None = None
) -> None:
    """Append a fact only if the catalog says something else."""
    message = message and clean_name(message)
    if (await read_conditions(context.catalog, library_id)).get(topic) != message:
        await context.record(ConditionChanged(library_id=library_id, topic=topic, message=message))
