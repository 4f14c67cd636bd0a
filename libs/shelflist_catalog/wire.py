"""How values cross to PostgreSQL and back, with as little Python per value as can be."""

import struct
from collections.abc import Mapping, Set
from uuid import UUID

import msgspec
from psycopg import postgres
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.pq import Format

_UUID = postgres.types["uuid"]
_UUID_LENGTH_PREFIX = 16 << 128


class _Json(bytes):
    pass


class _Uuids(bytes):
    pass


class _JsonDumper(Dumper):
    def dump(self, obj: bytes) -> bytes:
        return obj


class _UuidsDumper(_JsonDumper):
    format = Format.BINARY
    oid = _UUID.array_oid


class _Undecoded(Loader):
    def load(self, data: Buffer) -> bytes:
        return bytes(data)


def register(adapters: AdaptersMap) -> None:
    adapters.register_dumper(_Json, _JsonDumper)
    adapters.register_dumper(_Uuids, _UuidsDumper)
    for json_type in ("json", "jsonb"):
        adapters.register_loader(json_type, _Undecoded)


def adapted(parameters: Mapping[str, object]) -> dict[str, object]:
    """A set becomes an array, and a list, dict or record becomes JSON."""
    return {name: _adapt(value) for name, value in parameters.items()}


def _adapt(value: object) -> object:
    match value:
        case set() | frozenset() if isinstance(next(iter(value), None), UUID):
            return _uuid_array(value)
        case set() | frozenset():
            return list(value)
        case list() | tuple() | dict() | msgspec.Struct():
            return _Json(msgspec.json.encode(value))
    return value


def _uuid_array(ids: Set[UUID]) -> _Uuids:
    """In binary, because the server takes longer to parse an id than to look it up."""
    dimensions, has_nulls, first_index = 1, 0, 1
    header = struct.pack("!5i", dimensions, has_nulls, _UUID.oid, len(ids), first_index)
    return _Uuids(header + b"".join([(_UUID_LENGTH_PREFIX | it.int).to_bytes(20) for it in ids]))
