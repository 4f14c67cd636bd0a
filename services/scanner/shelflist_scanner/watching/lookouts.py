"""A lookout for each directory of this node, as directories come, move and go."""

import asyncio
from collections.abc import AsyncIterator
from uuid import UUID

from shelflist_events.base import Fact
from shelflist_events.walks import FilesListed, WalkSpec
from shelflist_events.work import Order
from shelflist_runtime.context import Context
from shelflist_runtime.tasks import stop_tasks
from shelflist_runtime.workers import follow_libraries
from shelflist_scanner.watching.lookout import Lookout


class Lookouts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._lookouts: dict[UUID, Lookout] = {}

    async def run(self) -> None:
        running: dict[tuple[UUID, UUID, str, bool], asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            async for libraries in follow_libraries(self._context):
                wanted = {
                    (library.id, directory.id, directory.root, library.options.watch)
                    for library in libraries
                    for directory in library.directories
                    if library.state == "active" and directory.node == self._context.node
                }
                await stop_tasks(*map(running.pop, running.keys() - wanted))
                for post in wanted - running.keys():
                    library_id, directory_id, root, watch = post
                    lookout = self._lookout(library_id, directory_id)
                    running[post] = tasks.create_task(lookout.run(root, watch=watch))

    async def overhear(
        self, order: Order[WalkSpec], walk: AsyncIterator[Fact]
    ) -> AsyncIterator[Fact]:
        """Pass a walk's facts on, and tell its directory's lookout what it covers and finds."""
        spec = order.tasks[0].spec
        lookout = self._lookout(order.library_id, spec.directory_id)
        lookout.walk_begins(spec.folder)
        async for fact in walk:
            if isinstance(fact, FilesListed):
                lookout.walk_lists(fact.files)
            yield fact

    def _lookout(self, library_id: UUID | None, directory_id: UUID) -> Lookout:
        if directory_id not in self._lookouts:
            self._lookouts[directory_id] = Lookout(self._context, library_id, directory_id)
        return self._lookouts[directory_id]
