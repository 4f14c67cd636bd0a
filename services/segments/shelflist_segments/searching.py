"""The handler of the `segments` job."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Set
from uuid import UUID

import msgspec

from shelflist_bus.faults import PassingFaultError
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Fact, Outcome, Record
from shelflist_events.segments import SEGMENTS, SeasonReport, SeasonSearched, SeasonSpec
from shelflist_events.work import ArtifactsLost, Order
from shelflist_media.sandbox import Sandbox
from shelflist_media.sandbox_protocol import Call
from shelflist_runtime.artifacts import fetch_artifact
from shelflist_runtime.context import Context
from shelflist_segments.inventory import Inventory, Reading

SQL = load_sql(__file__)

_READ_SEASON = "shelflist_segments.reading:read_season"
_SEASON_TIME_LIMIT_S = 3_600
_UNANSWERED = ""  # Matches no input key, so the season is ordered again when it is ready.


class _Season(Record, frozen=True):
    input_key: str
    inventory: Inventory


async def search_seasons(
    context: Context, sandbox: Sandbox, order: Order[SeasonSpec]
) -> AsyncIterator[Fact]:
    """Answer for each season in turn. One whose node is away does not hold up the others."""
    faults: dict[UUID, str] = {}
    for task in order.tasks:
        try:
            async for fact in _search(context, sandbox, task.subject_id):
                yield fact
        except PassingFaultError as fault:
            faults[task.subject_id] = str(fault)
    if faults:
        raise PassingFaultError(next(iter(faults.values())), reasons=faults)


async def _search(context: Context, sandbox: Sandbox, season_id: UUID) -> AsyncIterator[Fact]:
    season = await context.catalog.row(_Season, SQL["inventory"], id=season_id)
    if season is None:  # It has changed since it was ordered, and is waiting for a file again.
        yield _answer(season_id, _UNANSWERED)
        return
    await _gather_fingerprints(context, season.inventory)
    (reply,) = await sandbox.run(_READ_SEASON, [Call("", season.inventory)], _SEASON_TIME_LIMIT_S)
    # The stamp is that of what was read, which may be newer than what was ordered.
    input_key = f"{SEGMENTS.version}:{season.input_key}"
    if reply.verdict == "bad":
        yield _answer(season_id, input_key, error=reply.reason)
    elif reply.verdict != "done":
        raise PassingFaultError(reply.reason or "a fingerprint left the cache while it was in use")
    elif (reading := msgspec.json.decode(reply.value, type=Reading)).lost:
        for fact in _losses(season.inventory, reading.lost):
            yield fact
        yield _answer(season_id, _UNANSWERED)
    else:
        yield _answer(season_id, input_key, reading.report)


def _answer(
    season_id: UUID, input_key: str, report: SeasonReport | None = None, error: str | None = None
) -> SeasonSearched:
    return SeasonSearched(outcomes=[Outcome(season_id, input_key, report, error)])


async def _gather_fingerprints(context: Context, inventory: Inventory) -> None:
    """Copy those that other nodes made into this node's cache."""
    cache = context.cache
    for node, name in _artifacts(inventory):
        if node != context.node and not cache.path(name).exists():
            contents = await fetch_artifact(context, node, name)
            await asyncio.to_thread(cache.store, contents, name.rpartition(".")[2])


def _losses(inventory: Inventory, lost: Set[str]) -> list[ArtifactsLost]:
    by_node: dict[str, list[str]] = {}
    for node, name in _artifacts(inventory):
        if name in lost:
            by_node.setdefault(node, []).append(name)
    return [ArtifactsLost(node=node, artifacts=names) for node, names in by_node.items()]


def _artifacts(inventory: Inventory) -> Iterator[tuple[str, str]]:
    for file in inventory.files:
        for excerpt in file.excerpts or ():
            if file.node:
                yield file.node, excerpt.artifact
