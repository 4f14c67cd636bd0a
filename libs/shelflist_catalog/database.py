"""Typed queries. Rows cross the wire as one JSON value, which both ends handle in C.

In parameters, a set becomes an array, and a list, dict or record becomes JSON.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

import msgspec
import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg_pool import AsyncConnectionPool

from shelflist_catalog.layout import LIVE_SCHEMA

T = TypeVar("T")
Connection = psycopg.AsyncConnection[tuple[Any, ...]]

_PATIENCE_S = 30


class Queries(ABC):
    @abstractmethod
    async def _first_column(self, sql: str, parameters: Mapping[str, object]) -> Any: ...

    async def rows(self, row: type[T], sql: str, /, **parameters: object) -> list[T]:
        """Return a query's rows, matching columns to the fields of `row` by name."""
        gathered = f"WITH found AS ({sql}\n) SELECT coalesce(json_agg(found), '[]') FROM found"
        return await self.value(list[row], gathered, **parameters)  # type: ignore[valid-type]

    async def row(self, row: type[T], sql: str, /, **parameters: object) -> T | None:
        return next(iter(await self.rows(row, sql, **parameters)), None)

    async def value(self, kind: type[T], sql: str, /, **parameters: object) -> T:
        """Return the one JSON value that a statement gives."""
        adapted = {name: _adapt(value) for name, value in parameters.items()}
        decoded: T = _decoder(kind).decode(await self._first_column(sql, adapted) or "null")  # type: ignore[arg-type]
        return decoded


class Database(Queries):
    """One connection, for transactions and for the projector's writes."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @classmethod
    @asynccontextmanager
    async def open(cls, url: str, schema: str = LIVE_SCHEMA) -> AsyncIterator["Database"]:
        async with await Connection.connect(url, autocommit=True) as connection:
            await _configure(connection, schema)
            yield cls(connection)

    async def execute(self, sql: str, /, **parameters: object) -> int:
        """Run a statement, and return how many rows it touched."""
        adapted = {name: _adapt(value) for name, value in parameters.items()}
        return (await self.connection.execute(sql.encode(), adapted or None)).rowcount

    async def stream(
        self, row: type[T], sql: str, /, **parameters: object
    ) -> AsyncGenerator[list[T], None]:
        """Yield a large result in chunks, all from one snapshot. Close it to leave early."""
        adapted = {name: _adapt(value) for name, value in parameters.items()}
        decode = _decoder(row).decode  # type: ignore[arg-type]
        async with self.connection.transaction(), self.connection.cursor("rows") as cursor:
            await cursor.execute(f"SELECT to_json(found) FROM ({sql}\n) found".encode(), adapted)
            while chunk := await cursor.fetchmany(2000):
                yield [decode(text) for (text,) in chunk]

    async def _first_column(self, sql: str, parameters: Mapping[str, object]) -> Any:
        cursor = await self.connection.execute(sql.encode(), parameters)
        await asyncio.sleep(0)  # A task that waits for this connection sends before we decode.
        found = await cursor.fetchone()
        return found and found[0]


class Catalog(Queries):
    """A pool for readers. A query outlasts a restart of the server."""

    def __init__(self, url: str, size: int = 8) -> None:
        self._pool = AsyncConnectionPool[Connection](
            url,
            kwargs={"autocommit": True},
            configure=_configure,
            min_size=0,
            max_size=size,
            max_idle=8,
            open=False,
        )

    async def open(self) -> None:
        await self._pool.open()

    async def close(self) -> None:
        await self._pool.close(timeout=0.5)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Database]:
        async with self._pool.connection() as connection:
            yield Database(connection)

    async def _first_column(self, sql: str, parameters: Mapping[str, object]) -> Any:
        deadline = asyncio.get_running_loop().time() + _PATIENCE_S
        while True:
            try:
                async with self.connection() as database:
                    return await database._first_column(sql, parameters)
            except psycopg.errors.QueryCanceled:
                raise
            except psycopg.OperationalError:
                if asyncio.get_running_loop().time() > deadline:
                    raise
                await asyncio.sleep(0.05)


class _Undecoded(Loader):
    def load(self, data: Buffer) -> bytes:
        return bytes(data)


async def _configure(connection: Connection, schema: str = LIVE_SCHEMA) -> None:
    for json_type in ("json", "jsonb"):
        connection.adapters.register_loader(json_type, _Undecoded)
    await connection.execute(
        f"SET search_path = {schema}, public; SET TIME ZONE 'UTC'; SET jit = off;"
        " SET client_encoding = 'UTF8'".encode()
    )


@cache
def _decoder(kind: type[Any]) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


def _adapt(value: object) -> object:
    match value:
        case set() | frozenset() if isinstance(next(iter(value), None), UUID):
            return "{" + msgspec.json.encode(value)[1:-1].decode() + "}"
        case set() | frozenset():
            return list(value)
        case list() | tuple() | dict() | msgspec.Struct():
            return msgspec.json.encode(value).decode()
    return value
