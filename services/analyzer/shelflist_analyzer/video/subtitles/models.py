"""Keeping the catalog told of the Tesseract models that this node has."""

import asyncio
from contextlib import suppress

import psycopg

from shelflist_bus.connection import BUS_FAULTS
from shelflist_catalog.sql import load_sql
from shelflist_events.subjects import COMMITTED
from shelflist_events.subtitles import SUBTITLES, OcrModelsFound
from shelflist_media.tesseract import installed_models
from shelflist_runtime.context import Context

SQL = load_sql(__file__)

_LOOK_AT_LEAST_EVERY_S = 60
_LOOK_AT_MOST_EVERY_S = 3


async def record_models(context: Context) -> None:
    models = await asyncio.to_thread(installed_models)
    await context.catalog_built()
    if not await context.catalog.value(
        bool, SQL["is_known"], node=context.node, models=set(models)
    ):
        await context.record(OcrModelsFound(node=context.node, models=models))


async def follow_models(context: Context) -> None:
    """Look again while subtitles are held up, so that they fill in without a restart."""
    async with context.bus.notices(COMMITTED) as commits:
        while True:
            await asyncio.sleep(_LOOK_AT_MOST_EVERY_S)
            await commits.wait(_LOOK_AT_LEAST_EVERY_S)
            with suppress(psycopg.OperationalError, *BUS_FAULTS):
                if await context.catalog.value(bool, SQL["held_up"], job=SUBTITLES.name):
                    await record_models(context)
