"""Getting an artifact from the cache that holds it."""

import asyncio

from shelflist_bus.worker import PassingFaultError
from shelflist_events.work import ArtifactsLost
from shelflist_runtime.context import Context


async def fetch_artifact(context: Context, node: str, name: str) -> bytes:
    """Return its contents. One that is missing reopens its gap, and is a passing fault."""
    if node != context.node:
        raise PassingFaultError(f"node {node} is away")
    try:
        return await asyncio.to_thread(context.cache.path(name).read_bytes)
    except FileNotFoundError:
        await context.bus.append(ArtifactsLost(node=node, artifacts=[name]))
        raise PassingFaultError("a cached file was missing, and is being made again") from None
