"""Positions that a player hands back, as opaque text."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, TypeVar

import msgspec

T = TypeVar("T")

# What PostgreSQL takes.
Integer = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]
Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Words = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")]


class BadCursorError(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "This cursor is not from this list. Pass the one that the previous page gave, "
            "with the same sort, or leave it out to start again."
        )


def write_cursor(position: object) -> str:
    return urlsafe_b64encode(msgspec.json.encode(position)).decode().rstrip("=")


def read_cursor(cursor: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(urlsafe_b64decode(f"{cursor}=="), type=kind)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadCursorError from error
