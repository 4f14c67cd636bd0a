"""Noticing that cached files are gone, so that their jobs run again."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from shelflist_catalog.artifacts import promised_artifacts, withdrawn_artifacts
from shelflist_events.work import ArtifactsLost
from shelflist_runtime.context import Context

_NAMES_PER_FACT = 10_000


class CacheAudit:
    """Deleting a file changes its folder's time, so an untouched cache costs a stat per folder."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._audited: dict[str, int] | None = None
        self._turn = asyncio.Lock()

    async def run(self) -> None:
        context, folder = self._context, self._context.cache.artifacts
        async with self._turn:
            times = await asyncio.to_thread(_shard_times, folder)
            if times == self._audited:
                return
            promised = await promised_artifacts(context.catalog, context.node)
            if missing := await asyncio.to_thread(_missing, folder, promised):
                lost = sorted(missing - await withdrawn_artifacts(context.catalog))
                await context.record(
                    *(
                        ArtifactsLost(node=context.node, artifacts=lost[at : at + _NAMES_PER_FACT])
                        for at in range(0, len(lost), _NAMES_PER_FACT)
                    )
                )
            self._audited = None if missing or not times else times


def _shard_times(folder: Path) -> dict[str, int]:
    with suppress(OSError), os.scandir(folder) as shards:
        return {shard.name: shard.stat().st_mtime_ns for shard in shards}
    return {}


def _missing(folder: Path, names: Sequence[str]) -> set[str]:
    missing, unreadable = set(names), set()
    for shard in {name[:2] for name in names}:
        try:
            missing.difference_update(os.listdir(folder / shard))
        except FileNotFoundError:
            pass
        except OSError:  # That is no evidence of loss.
            unreadable.add(shard)
    return {name for name in missing if name[:2] not in unreadable}
