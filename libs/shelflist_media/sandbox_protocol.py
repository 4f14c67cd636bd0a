"""What a sandbox and its children say to each other."""

from pathlib import Path
from typing import Literal, NamedTuple

import msgspec


class Call(NamedTuple):
    location: str
    spec: object


class Request(NamedTuple):
    """Sent pickled: a child trusts its parent."""

    function: str
    calls: list[Call]
    cache: Path
    time_limit_s: float


class Reply(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of JSON per call: a parent does not trust a child that has parsed media."""

    # done: a value. bad: the file's fault. missing, denied: no use in retrying. fault: may pass.
    verdict: Literal["done", "bad", "missing", "denied", "fault"]
    value: msgspec.Raw = msgspec.Raw(b"null")
    artifacts: tuple[str, ...] = ()
    reason: str = ""
