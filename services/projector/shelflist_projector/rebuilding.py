"""Replaying the log into a new schema, and swapping it in under live readers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

import psycopg
import structlog

from shelflist_bus.connection import Bus
from shelflist_bus.reader import StreamReader
from shelflist_catalog.database import Database
from shelflist_catalog.layout import LIVE_SCHEMA, indexes_sql, schema_version, tables_sql
from shelflist_catalog.progress import read_checkpoint
from shelflist_catalog.sql import load_sql
from shelflist_events.subjects import FACTS
from shelflist_projector.applying import is_a_facts_fault
from shelflist_projector.replica import Replica
from shelflist_runtime.context import Context

SQL = load_sql(__file__)

NEXT_SCHEMA = f"{LIVE_SCHEMA}_next"

log = structlog.get_logger()


@asynccontextmanager
async def replayed(context: Context) -> AsyncIterator[Replica]:
    """Make a catalog from the log, beside the live one. Only the leading projector may."""
    async with Database.open(context.database_url, NEXT_SCHEMA) as db:
        try:
            # A private server keeps no write-ahead log of the tables that a transaction creates.
            async with db.connection.transaction():
                replica = await empty_replica(db, context.bus)
                await replica.replay()
                await db.execute(indexes_sql())
        except Exception as error:
            if not is_a_facts_fault(error):
                raise
            log.debug("replay refused; going commit by commit", exc_info=error)
            replica = await empty_replica(db, context.bus)
            await db.execute(indexes_sql())
        await replica.catch_up()
        yield replica


async def empty_replica(db: Database, bus: Bus) -> Replica:
    facts = await StreamReader(bus.js, FACTS).extent()
    await db.execute(SQL["start_next"])
    await db.execute(tables_sql())
    await db.execute(
        SQL["start_progress"], generation=uuid4(), version=schema_version(), log=facts.identity
    )
    return await Replica.load(db, bus)


async def swap_in(replica: Replica, live: Database) -> None:
    """Make the replica the catalog. Its gaps are unknown until the projector has recounted them."""
    await replica.catch_up()
    had_catalog = await live.value(bool, SQL["live_exists"])
    former = await read_checkpoint(live)
    async with live.connection.transaction():
        if former and former.schema_version == schema_version():
            await live.execute(SQL["carry_open_work"])
        if had_catalog:
            await live.execute(SQL["retire"].replace("{name}", uuid4().hex))
        await live.execute(SQL["promote"])


async def drop_retired(db: Database) -> None:
    """Drop swapped-out schemas, unless a reader is still in one."""
    for name in await db.value(list[str], SQL["retired"]):
        with suppress(psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            async with db.connection.transaction():
                await db.execute(SQL["drop"].replace("{name}", name))
