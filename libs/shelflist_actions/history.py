"""Reading the log as an operator sees it: filtered, and without secrets."""

import re
from collections.abc import AsyncIterator, Set
from typing import Any, NamedTuple
from uuid import UUID

import msgspec

from shelflist_bus.reader import Stored, StreamReader
from shelflist_events.subjects import APPENDED, FACTS
from shelflist_runtime.context import Context

HIDDEN = "(hidden)"

_SECRET_FIELD = re.compile(r"(^|_)(hash|digest|secret|password|token|credential)(e?s)?($|_(?!id$))")
_BYTES_AT_ONCE = 2_000_000


class Filter(NamedTuple):
    """An empty set lets everything through."""

    library_ids: Set[UUID] = frozenset()
    kinds: Set[str] = frozenset()

    def admits(self, stored: Stored) -> bool:
        library, _, kind = stored.subject.removeprefix("fact.").partition(".")
        in_library = not self.library_ids or library in map(str, self.library_ids)
        return in_library and (not self.kinds or kind in self.kinds)


async def start_of_last(context: Context, wanted: Filter, count: int) -> int:
    """Return the position from which the log holds this many wanted facts."""
    log = StreamReader(context.bus.js, FACTS)
    position = (await log.extent()).last + 1
    while count and position > 1:
        position -= 1
        count -= bool((stored := await log.at(position)) and wanted.admits(stored))
    return position


async def read_log(
    context: Context, wanted: Filter, start: int = 1, *, follow: bool = False
) -> AsyncIterator[dict[str, Any]]:
    """Yield each fact's fields, with its `position`."""
    log, after = StreamReader(context.bus.js, FACTS), start - 1
    async with context.bus.notices(APPENDED) as appends:
        while True:
            last = (await log.extent()).last
            while after < last:
                messages, after = await log.read(after, last, _BYTES_AT_ONCE)
                for stored in filter(wanted.admits, messages):
                    yield _fields(stored) | {"position": stored.position}
            if not follow:
                return
            await appends.wait(5)


def _fields(stored: Stored) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = _hide(msgspec.json.decode(stored.body, type=dict[str, Any]))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return {"kind": "unreadable", "subject": stored.subject, "bytes": len(stored.body)}
    return fields


def _hide(value: Any) -> Any:
    match value:
        case dict():
            return {k: HIDDEN if _SECRET_FIELD.search(k) else _hide(v) for k, v in value.items()}
        case list():
            return [_hide(it) for it in value]
    return value
