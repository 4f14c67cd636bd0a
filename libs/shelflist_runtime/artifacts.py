"""Getting an artifact from the cache that holds it, and putting one in another node's."""

import asyncio
import hashlib
from contextlib import aclosing, suppress

from shelflist_bus.faults import PassingFaultError
from shelflist_events.text import clean_name
from shelflist_events.work import ArtifactsLost
from shelflist_runtime.context import Context
from shelflist_runtime.peers import NodeAwayError

MAX_ARTIFACT_BYTES = 64_000_000


def is_named_after(name: str, contents: bytes) -> bool:
    return name.partition(".")[0] == hashlib.sha256(contents).hexdigest()[:32]


async def fetch_artifact(context: Context, node: str, name: str) -> bytes:
    """Return its contents. One that is missing reopens its gap, and is a passing fault."""
    if node != context.node:
        contents = await _exchange(context, node, "GET", name)
        if is_named_after(name, contents):
            return contents
    else:
        with suppress(FileNotFoundError):
            return await asyncio.to_thread(context.cache.path(name).read_bytes)
    await context.bus.append(ArtifactsLost(node=node, artifacts=[name]))
    raise PassingFaultError("a cached file was missing, and is being made again")


async def send_artifact(context: Context, node: str, name: str) -> None:
    contents = await asyncio.to_thread(context.cache.path(name).read_bytes)
    await _exchange(context, node, "PUT", name, contents)


async def _exchange(
    context: Context, node: str, method: str, name: str, contents: bytes | None = None
) -> bytes:
    import httpx

    url = (await context.peers.reach(node)).url(f"artifacts/{name}")
    response = await context.peers.send(node, httpx.Request(method, url, content=contents))
    try:
        async with aclosing(response):
            await response.aread()
    except httpx.HTTPError as error:
        raise NodeAwayError(node, "its gateway stopped answering") from error
    if not response.is_success:
        raise PassingFaultError(f"node {node} answered: {clean_name(response.text)}")
    return response.content
