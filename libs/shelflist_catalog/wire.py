"""How values cross to PostgreSQL and back, with as little Python per value as can be."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Self
from uuid import UUID

import msgspec
from psycopg import postgres
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.pq import Format
from psycopg.types import TypeInfo

_LENGTH = struct.Struct("!i")
_NULL = _LENGTH.pack(-1)
_UUID_LENGTH_PREFIX = 16 << 128


class Untyped(bytes):
    """Text that the server reads as whatever type the statement asks for."""


class _Array(bytes):
    """An array in the server's binary form."""

    element: ClassVar[TypeInfo]

    @classmethod
    def _joining(cls, elements: Sequence[bytes]) -> Self:
        dimensions, may_have_nulls, first_index = 1, 1, 1
        header = dimensions, may_have_nulls, cls.element.oid, len(elements), first_index
        return cls(struct.pack("!5i", *header) + b"".join(elements))


class Uuids(_Array):
    """In binary, because the server takes longer to parse an id than to look it up."""

    element = postgres.types["uuid"]

    @classmethod
    def of(cls, ids: Iterable[UUID | None]) -> Self:
        return cls._joining(
            [_NULL if it is None else (_UUID_LENGTH_PREFIX | it.int).to_bytes(20) for it in ids]
        )


class Texts(_Array):
    element = postgres.types["text"]

    @classmethod
    def of(cls, texts: Iterable[str | None]) -> Self:
        length = _LENGTH.pack
        return cls._joining(
            [_NULL if it is None else length(len(utf8 := it.encode())) + utf8 for it in texts]
        )


class _Verbatim(Dumper):
    def dump(self, obj: bytes) -> bytes:
        return obj


class _UuidsDumper(_Verbatim):
    format = Format.BINARY
    oid = Uuids.element.array_oid


class _TextsDumper(_Verbatim):
    format = Format.BINARY
    oid = Texts.element.array_oid


class _Undecoded(Loader):
    def load(self, data: Buffer) -> bytes:
        return bytes(data)


def register(adapters: AdaptersMap) -> None:
    adapters.register_dumper(Untyped, _Verbatim)
    adapters.register_dumper(Uuids, _UuidsDumper)
    adapters.register_dumper(Texts, _TextsDumper)
    for json_type in ("json", "jsonb"):
        adapters.register_loader(json_type, _Undecoded)


def adapted(parameters: Mapping[str, object]) -> dict[str, object]:
    """A set becomes an array, and a list, dict or record becomes JSON."""
    return {name: _adapt(value) for name, value in parameters.items()}


def _adapt(value: object) -> object:
    match value:
        case set() | frozenset() if isinstance(next(iter(value), None), UUID):
            return Uuids.of(value)
        case set() | frozenset():
            return list(value)
        case list() | tuple() | dict() | msgspec.Struct():
            return Untyped(msgspec.json.encode(value))
    return value
