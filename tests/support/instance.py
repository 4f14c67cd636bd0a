"""Driving the real services from a test."""

import asyncio
import os
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import msgspec

from shelflist_actions.rebuilds import rebuild
from shelflist_actions.registration import register, roots_in
from shelflist_actions.scans import plan_scans, wait_for_stage
from shelflist_bus.reader import StreamReader
from shelflist_catalog.export import export_rows
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.status import read_status
from shelflist_events.subjects import FACTS
from shelflist_projector.decoding import decode
from shelflist_runtime.context import connect
from shelflist_runtime.host import run_services
from shelflist_runtime.tasks import stop_tasks


def lay_out(root, files):
    """Write {path: text or bytes}, or empty files for a list of paths. Return the root."""
    Path(root).mkdir(parents=True, exist_ok=True)
    for path in files:
        contents = files[path] if isinstance(files, dict) else b""
        target = Path(root, os.fsdecode(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return Path(root)


async def eventually(look, within_s=30):
    """Return what an async function gives, once that is true."""
    async with asyncio.timeout(within_s):
        while not (answer := await look()):
            await asyncio.sleep(0.02)
    return answer


class Instance:
    def __init__(self, settings):
        self._settings = settings
        self._stack = AsyncExitStack()
        self.services = {}

    async def __aenter__(self):
        self.context = await self._stack.enter_async_context(connect(self._settings))
        return self

    async def __aexit__(self, *_error):
        await self.stop(*self.services)
        await self._stack.aclose()

    @property
    def settings(self):
        return self.context.settings

    def configure(self, **settings):
        """Change settings, for the services that start from now on."""
        self.context = replace(
            self.context, settings=msgspec.structs.replace(self.settings, **settings)
        )

    async def start(self, *names):
        """Start these services, besides the projector and the scanner."""
        await self.start_only("projector", "scanner", *names)
        await self.context.catalog_built()

    async def start_only(self, *names):
        for name in set(names) - self.services.keys():
            service = {name: import_module(f"shelflist_{name}.service").run}
            self.services[name] = asyncio.create_task(run_services(self.context, service))

    async def stop(self, *names):
        tasks = [self.services.pop(name) for name in names]
        await stop_tasks(*tasks)
        for task in tasks:
            with suppress(asyncio.CancelledError):
                task.result()

    async def scan(self, until="listed", *, folder=None, accept_removals=False, **roots):
        """Add the roots, given as `movies=path`, and scan every library. Return the runs."""
        await self.start()
        paths = {
            kind: [*map(str, it if isinstance(it, list) else [it])] for kind, it in roots.items()
        }
        first = (await register(self.context, roots_in(paths))).first_runs
        scans = plan_scans(
            await self.libraries(), folder=folder and str(folder), accept_removals=accept_removals
        )
        await self.context.record(*(scan for scan in scans if scan.directory_id not in first))
        run_ids = {first.get(scan.directory_id, scan.id) for scan in scans}
        return await asyncio.wait_for(wait_for_stage(self.context, run_ids, until), 120)

    async def libraries(self):
        return await read_libraries(self.context.catalog)

    async def export(self):
        """Return the export's rows, as JSON gives them."""
        await self.context.caught_up()
        async with self.context.catalog.connection() as db:
            rows = [row async for chunk in export_rows(db) for row in chunk]
        return msgspec.json.decode(msgspec.json.encode(rows))

    async def rows(self):
        """Return the export's rows by path."""
        return {row["path"]: row for row in await self.export()}

    async def status(self):
        return await read_status(self.context.catalog, await self.context.caught_up())

    async def query(self, sql, **parameters):
        return await self.context.catalog.rows(dict, sql, **parameters)

    async def rebuild(self):
        await asyncio.wait_for(rebuild(self.context), 60)

    async def log(self):
        """Return the stored messages of the log."""
        reader = StreamReader(self.context.bus.js, FACTS)
        return (await reader.read(0, (await reader.extent()).last, 1 << 40))[0]

    async def facts(self):
        return [decode(stored).message for stored in await self.log()]
