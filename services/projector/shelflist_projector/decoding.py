"""From stored messages to facts and answers."""

import re
from functools import reduce
from operator import or_
from typing import NamedTuple
from uuid import UUID

import msgspec

from shelflist_bus.reader import Stored
from shelflist_events.base import Answer, Fact
from shelflist_events.registry import FACT_TYPES
from shelflist_runtime.errors import HaltError

_decode_fact = msgspec.json.Decoder(reduce(or_, FACT_TYPES.values())).decode
_decode_answer = msgspec.json.Decoder(Answer).decode


class Heading(msgspec.Struct, frozen=True):
    """What can be read of a fact whose other fields cannot."""

    kind: str = ""
    id: UUID | None = None
    closes: UUID | None = None


class Entry(NamedTuple):
    stored: Stored
    message: Fact | Answer | None
    problem: str = ""  # Why there is no message.


def heading_of(stored: Stored) -> Heading:
    try:
        return msgspec.json.decode(stored.body, type=Heading)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return Heading()


def decode(stored: Stored) -> Entry:
    if stored.subject.startswith("answer."):
        try:
            return Entry(stored, _decode_answer(stored.body))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return Entry(stored, None, str(error))
    try:
        fact = _decode_fact(stored.body)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        _halt_if_newer(stored)
        return Entry(stored, None, str(error))
    if b'"id":' not in stored.body or b'"at":' not in stored.body:  # Defaults would be random.
        return Entry(stored, None, "It has no id or no time")
    return Entry(stored, fact)


def _halt_if_newer(stored: Stored) -> None:
    kind = heading_of(stored).kind
    if re.fullmatch(r"[a-z_]+\.v\d+", kind) and kind not in FACT_TYPES:
        raise HaltError(
            f"Fact {stored.position} in the log is a {kind!r}, which a newer Shelflist wrote. "
            "The catalog stays as it is. Upgrade Shelflist on this node."
        )
