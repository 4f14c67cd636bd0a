"""Filling an empty instance from a backup.

A mark in NATS stands from before the first change until the catalog is built. While it does,
projectors refuse to start, and another restore may clear away what this one left.
"""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from shelflist_bus.connection import Bus
from shelflist_bus.reader import Stored, StreamReader
from shelflist_bus.streams import SECRETS
from shelflist_catalog.database import Database
from shelflist_catalog.progress import read_checkpoint
from shelflist_cli.backups.archive import DamagedBackupError, Part
from shelflist_cli.backups.local_files import put_back_files
from shelflist_cli.backups.taking import FILES, Origin
from shelflist_events.subjects import ANSWERS, FACTS, WORK
from shelflist_projector.decoding import decode
from shelflist_projector.recovery import (
    RESTORING,
    ensure_catalog,
    forget_catalog,
    is_being_restored,
    try_to_lead,
)
from shelflist_runtime.context import Context
from shelflist_runtime.errors import HaltError, ShelflistError

_WINDOW_BYTES = 2_000_000
_WINDOW_MESSAGES = 128
_STORE_PATIENCE_S = 60


@dataclass
class Contents:
    """All of a backup but its messages, which are only counted."""

    origin: Origin
    files: dict[str, bytes] = field(default_factory=dict)
    secrets: dict[str, bytes] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)


def examine(parts: Iterator[Part], path: Path) -> Contents:
    """Read a backup to its end, and refuse one that this release could not bring back whole."""
    try:
        contents = Contents(msgspec.json.decode(next(parts).body, type=Origin))
    except (StopIteration, msgspec.DecodeError, UnicodeError) as error:
        raise DamagedBackupError(path, "it does not say where it is from") from error
    too_new = False
    for part in parts:
        contents.counts[part.kind] += 1
        if part.kind == "file" and part.name in FILES:
            contents.files[part.name] = part.body
        elif part.kind == "secret":
            contents.secrets[part.name] = part.body
        elif part.kind not in ("fact", "answer") or not _is_subject(part):
            raise DamagedBackupError(path, f"it holds an unknown {part.kind}, {part.name!r}")
        too_new = too_new or _is_from_a_newer_release(part)  # Or damaged, as the end would show.
    if too_new:
        raise ShelflistError(
            f"{path} holds facts of a newer Shelflist, {contents.origin.release}. "
            "Upgrade Shelflist on this host."
        )
    return contents


async def restore(contents: Contents, parts: Iterable[Part], context: Context) -> list[str]:
    """Return what the operator must still see to."""
    bus = context.bus
    async with Database.open(context.database_url) as db:
        await _claim(bus, db)
        await bus.js.add_stream(name=RESTORING, num_replicas=context.settings.stream_replicas)
        await forget_catalog(db)
        for stream in (FACTS, ANSWERS, WORK):
            await bus.js.delete_stream(stream)
        await bus.ensure_streams()
        await _publish(bus, parts)
        if (await StreamReader(bus.js, FACTS).extent()).last != contents.counts["fact"]:
            raise ShelflistError(
                "Something else wrote to the log meanwhile. Stop every service, and restore again."
            )
        await _put_back_secrets(context, contents.secrets)
        advice = put_back_files(context.settings.data, contents.files, contents.origin)
        await ensure_catalog(context, db)
        await bus.js.delete_stream(RESTORING)
    return advice


def _is_subject(part: Part) -> bool:
    return part.name.startswith(f"{part.kind}.") and part.name.split() == [part.name]


def _is_from_a_newer_release(part: Part) -> bool:
    try:
        if part.kind == "fact":
            decode(Stored(0, part.name, part.body, {}))
    except HaltError:
        return True
    return False


async def _claim(bus: Bus, db: Database) -> None:
    checkpoint = await read_checkpoint(db)
    extents = [await StreamReader(bus.js, stream).extent() for stream in (FACTS, ANSWERS)]
    in_use = any(extent.last for extent in extents) or (checkpoint and checkpoint.position)
    if in_use and not await is_being_restored(bus):
        raise ShelflistError(
            "This instance is not empty, so nothing was restored or changed. "
            "Restore into a new data directory, or with new servers."
        )
    if not await try_to_lead(db):
        raise ShelflistError(
            "A projector or another restore is using these servers, so nothing was changed. "
            "Stop it, and restore again."
        )


async def _publish(bus: Bus, parts: Iterable[Part]) -> None:
    """One connection keeps a window in order. A retry might not, so there is none."""
    for window in _windows(part for part in parts if part.kind in ("fact", "answer")):
        await asyncio.gather(
            *(bus.js.publish(part.name, part.body, _STORE_PATIENCE_S) for part in window)
        )


def _windows(parts: Iterable[Part]) -> Iterator[list[Part]]:
    window: list[Part] = []
    size = 0
    for part in parts:
        if size + len(part.body) > _WINDOW_BYTES or len(window) == _WINDOW_MESSAGES:
            yield window
            window, size = [], 0
        window.append(part)
        size += len(part.body)
    yield window


async def _put_back_secrets(context: Context, secrets: dict[str, bytes]) -> None:
    bucket = await context.bus.js.key_value(SECRETS)
    for key, secret in secrets.items():
        await bucket.put(key, secret)
