"""What a player can follow."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

import strawberry

from shelflist_events.subjects import COMMITTED
from shelflist_gateway.api.changes import Changes, Since, read_changes
from shelflist_gateway.api.lists import First
from shelflist_gateway.api.reader import Info, Reader
from shelflist_gateway.api.status import LibraryStatus, read_status

_PAUSE_S = 0.5  # A scan commits far more often than anyone wants to hear of it.
_LOOK_ANYWAY_S = 15  # A notice can be lost.


@strawberry.type(description="Over a WebSocket at the same address.")
class Subscription:
    @strawberry.subscription(description="The pages of `changes`, as soon as there are any.")  # type: ignore[untyped-decorator]
    async def catalog_changed(
        self, info: Info, since: Since = None, first: First = 500
    ) -> AsyncGenerator[Changes, None]:
        async with aclosing(_after_commits(info.context)) as readers:
            async for reader in readers:
                while True:
                    changes = await read_changes(reader, since, first)
                    page, since = changes.record, changes.record.cursor
                    if page.reset or page.changed or page.removed:
                        yield changes
                    if not page.has_more:
                        break
                    reader = await reader.anew()

    @strawberry.subscription(description="Each library's status now, and whenever it changes.")  # type: ignore[untyped-decorator]
    async def scan_progress(
        self, info: Info, library_id: strawberry.ID | None = None
    ) -> AsyncGenerator[LibraryStatus, None]:
        told: dict[object, object] = {}
        async with aclosing(_after_commits(info.context)) as readers:
            async for reader in readers:
                wanted = {library.id for library in await reader.libraries(library_id)}
                for status in (await read_status(reader)).libraries:
                    if status.id in wanted and told.get(status.id) != status:
                        told[status.id] = status
                        yield LibraryStatus.of(status, reader)


async def _after_commits(reader: Reader) -> AsyncGenerator[Reader, None]:
    """Yield at once, and then whenever the catalog may have changed."""
    async with reader.context.bus.notices(COMMITTED) as commits:
        while True:
            yield await reader.anew()
            await asyncio.sleep(_PAUSE_S)
            await commits.wait(_LOOK_ANYWAY_S)
