"""Reading a running instance as the parts of a backup."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import msgspec
from nats.js.errors import NoKeysError

from shelflist_actions.tokens import ADMIN_TOKEN_FILE
from shelflist_bus.reader import Stored, StreamReader
from shelflist_bus.streams import SECRETS
from shelflist_cli.backups.archive import Part
from shelflist_events.subjects import ANSWERS, FACTS
from shelflist_projector.recovery import refuse_half_a_log
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError, UsageError
from shelflist_runtime.nodes import NODE_ID_FILE
from shelflist_runtime.settings import Settings
from shelflist_runtime.settings_sources import FILE_NAME

FILES = (FILE_NAME, ADMIN_TOKEN_FILE, NODE_ID_FILE)

_READ_BYTES = 2_000_000


class Origin(msgspec.Struct, frozen=True):
    taken_at: datetime
    release: str
    node: str
    variables: list[str]  # Their names alone: the values may come from a store of secrets.


async def parts_of(context: Context) -> AsyncIterator[Part]:
    """Yield the log as it is now, and then the answers, on which its facts may rest."""
    await refuse_half_a_log(context.bus)
    facts = StreamReader(context.bus.js, FACTS)
    if not (last := (await facts.extent()).last):
        raise UsageError(
            f"There is nothing to back up: the log of {context.settings.data} is empty. "
            "Name the right data directory with --data."
        )
    yield Part("origin", "", msgspec.json.encode(_origin(context.settings)))
    for part in [*_files(context.settings.data), *await _secrets(context)]:
        yield part
    connection = context.bus.connections
    async for fact in _between(facts, 0, last):
        yield Part("fact", fact.subject, fact.body)
    async for answer in _to_the_end(StreamReader(context.bus.js, ANSWERS)):
        yield Part("answer", answer.subject, answer.body)
    if context.bus.connections != connection:  # It may have come back with a shorter log.
        raise ShelflistError("NATS restarted meanwhile, so no backup was written. Try again.")


def _origin(settings: Settings) -> Origin:
    names = {f"SHELFLIST_{name.upper()}" for name in settings.__struct_fields__ if name != "data"}
    variables = sorted(name for name in names if os.environ.get(name))
    return Origin(datetime.now(UTC), version("shelflist"), settings.node, variables)


def _files(data: Path) -> Iterator[Part]:
    for name in FILES:
        try:
            yield Part("file", name, (data / name).read_bytes())
        except FileNotFoundError:
            continue
        except OSError as error:
            raise ShelflistError(
                f"Cannot read {data / name}: {error.strerror}. Back up as the user who owns it."
            ) from error


async def _secrets(context: Context) -> list[Part]:
    bucket = await context.bus.js.key_value(SECRETS)
    with suppress(NoKeysError):  # No gateway has run yet.
        entries = [await bucket.get(key) for key in await bucket.keys()]
        return [Part("secret", entry.key, entry.value or b"") for entry in entries]
    return []


async def _between(stream: StreamReader, position: int, last: int) -> AsyncIterator[Stored]:
    while position < last:
        messages, position = await stream.read(position, last, _READ_BYTES)
        for message in messages:
            yield message


async def _to_the_end(stream: StreamReader) -> AsyncIterator[Stored]:
    """Follow a stream whose end moves: a message that is replaced meanwhile turns up there."""
    position = 0
    while position < (last := (await stream.extent()).last):
        async for message in _between(stream, position, last):
            yield message
        position = last
