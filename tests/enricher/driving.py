"""What the end-to-end tests of enrichment do to an instance."""

import asyncio
from datetime import UTC, datetime, timedelta

from shelflist_actions.items import find_item
from shelflist_actions.providers import offer_providers
from shelflist_actions.refreshes import refresh_item, refresh_libraries
from shelflist_actions.scans import wait_for_stage
from shelflist_bus.reader import StreamReader
from shelflist_events.edits import GapsRecounted
from shelflist_events.subjects import ANSWERS
from tests.support.instance import lay_out

HARBOUR = "Paper Harbour (2019)/Paper Harbour.mkv"
CATALOG = {
    "items": "SELECT * FROM items WHERE live ORDER BY id",
    "artwork": "SELECT * FROM artwork ORDER BY item_id, source, role, image_id",
    "choices": "SELECT * FROM open_choices ORDER BY item_id, source",
}


def nfo(root="movie", **fields):
    return f"<{root}>{''.join(f'<{tag}>{text}</{tag}>' for tag, text in fields.items())}</{root}>"


def films(tmdb, root, count):
    for number in range(1, count + 1):
        tmdb.add_movie(number, f"Film {number}", 2019, poster_path=None)
    return lay_out(root, [f"F{n} (2019) [tmdbid-{n}]/F{n}.mkv" for n in range(1, count + 1)])


class Enriched:
    def __init__(self, instance):
        self.instance = instance

    def __getattr__(self, name):
        return getattr(self.instance, name)

    async def scan(self, **roots):
        await self.instance.scan("enriched", **roots)

    async def settled(self, run_ids=frozenset()):
        ids = {library.id for library in await self.libraries()}
        await asyncio.wait_for(wait_for_stage(self.context, run_ids, "enriched", ids), 60)

    async def restart(self, **settings):
        await self.stop("enricher")
        self.configure(**settings)
        await offer_providers(self.context)
        await self.start("enricher")
        await self.settled()

    async def refresh(self, title=None):
        if title:
            await self.settled(await refresh_item(self.context, await self.id_of(title)))
        else:
            await self.settled(await refresh_libraries(self.context, await self.libraries()))

    async def days_later(self, days):
        await self.context.record(GapsRecounted(at=datetime.now(UTC) + timedelta(days)))
        await self.settled()

    async def id_of(self, title):
        return (await find_item(self.context.catalog, title)).id

    async def item(self, title):
        (row,) = await self.query(
            "SELECT * FROM items WHERE id = %(id)s", id=await self.id_of(title)
        )
        return row | row["description"]

    async def pictures(self, title):
        """Return the source and contents of an item's downloaded pictures, by role."""
        rows = await self.query(
            "SELECT * FROM artwork WHERE item_id = %(id)s AND source <> 'still'",
            id=await self.id_of(title),
        )
        return {
            it["role"]: (it["source"], self.context.cache.path(it["artifact"]).read_bytes())
            for it in rows
        }

    async def library(self):
        (library,) = (await self.status()).libraries
        return library

    async def answers(self):
        reader = StreamReader(self.context.bus.js, ANSWERS)
        stored, _last = await reader.read(0, (await reader.extent()).last, 1 << 40)
        return b"".join(it.body for it in stored)

    async def described(self):
        return sum("plot" in row for row in await self.export())

    async def places_with(self, *texts):
        """Return the streams and tables that hold any of the texts, in any case."""
        places = {"ANSWERS": await self.answers(), "FACTS": [it.body for it in await self.log()]}
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema"
        for table in (row["tablename"] for row in await self.query(tables)):
            places[table] = await self.query(f"SELECT * FROM {table}")
        return {
            name for name, held in places.items() for it in texts if it.lower() in str(held).lower()
        }

    async def survives_rebuild(self):
        async def catalog():
            return {
                name: await self.query(sql) for name, sql in CATALOG.items()
            }, await self.export()

        before = await catalog()
        await self.rebuild()
        await self.settled()
        assert await catalog() == before
