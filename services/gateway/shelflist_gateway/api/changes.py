"""The feed that keeps a player's copy of the catalog current."""

from typing import Annotated

import strawberry

import shelflist_catalog.changes as feed
from shelflist_gateway.api.fields import about, field
from shelflist_gateway.api.items import Item
from shelflist_gateway.api.reader import Info, Reader, checked_first
from shelflist_gateway.api.records import Wrapper

Since = Annotated[
    str | None,
    strawberry.argument(description="The last `cursor`. Leave it out to get everything."),
]


@strawberry.type(description="What changed since a cursor.")
class Changes(Wrapper[feed.Changes]):
    reset: bool = about(
        "The feed starts over here, after a rebuild or a library's removal. "
        "Once `hasMore` is false, drop every item that it has not named since."
    )
    removed: list[strawberry.ID] = about("Items that are gone. Some may be new to the player.")
    cursor: str = about("Pass it as `since` next time.")
    has_more: bool = about("Whether to ask again at once.")

    @field
    async def changed(self, info: Info) -> list[Item]:
        """Items that are new or different, in themselves, their files or their pictures."""
        return await Item.load(self.reader, info, self.record.changed)


async def read_changes(reader: Reader, since: str | None, first: int) -> Changes:
    limit = max(checked_first(first), 1)
    found = await feed.read_changes(reader.context.catalog, reader.sight, since, limit)
    return Changes.of(found, reader)
