"""Typed queries. Rows cross the wire as one JSON value, which both ends handle in C."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from functools import cache, partial
from typing import Any, TypeVar

import msgspec
import psycopg
from psycopg_pool import AsyncConnectionPool

from shelflist_catalog import wire
from shelflist_catalog.columns import Table, as_query
from shelflist_catalog.layout import LIVE_SCHEMA

T = TypeVar("T")
Connection = psycopg.AsyncConnection[tuple[Any, ...]]

_PATIENCE_S = 30
_CHUNK_ROWS = 500
_KEPT_S = 120
# A plan made while a table was small must serve once it is large.
_PLANNED_ONCE = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off"


class Queries(ABC):
    @abstractmethod
    async def _first_column(self, sql: str, parameters: Mapping[str, object]) -> Any: ...

    async def rows(self, row: type[T], sql: str, /, **parameters: object) -> list[T]:
        """Return a query's rows, matching columns to the fields of `row` by name."""
        return await self.value(list[row], _gathered(sql), **parameters)  # type: ignore[valid-type]

    async def row(self, row: type[T], sql: str, /, **parameters: object) -> T | None:
        return next(iter(await self.rows(row, sql, **parameters)), None)

    async def value(self, kind: type[T], sql: str, /, **parameters: object) -> T:
        """Return the one JSON value that a statement gives."""
        found = await self._first_column(sql, wire.adapted(parameters))
        decoded: T = _decoder(kind).decode(found or "null")  # type: ignore[arg-type]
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

    @asynccontextmanager
    async def pipeline(self) -> AsyncIterator[None]:
        """A transaction in which the server works while the caller goes on.

        Only reading a result waits, so a statement's error may be raised by a later one.
        """
        async with self.connection.pipeline(), self.connection.transaction():
            yield

    async def execute(self, sql: str, /, **parameters: object) -> None:
        await self.connection.execute(sql.encode(), wire.adapted(parameters) or None)

    async def insert(
        self, sql: str, table: Table, /, *, on_conflict: str = "", **parameters: object
    ) -> None:
        """Run an insertion from `{rows}`. New rows go in a fifth faster without `on_conflict`."""
        rows, columns = as_query(table)
        await self.execute(f"{sql.replace('{rows}', rows)}\n{on_conflict}", **parameters, **columns)

    async def ask(
        self, row: type[T], sql: str, /, **parameters: object
    ) -> Callable[[], Awaitable[list[T]]]:
        """Send a query now, and return a function that waits for its rows."""
        cursor = await self.connection.execute(_gathered(sql).encode(), wire.adapted(parameters))

        async def rows() -> list[T]:
            ((found,),) = await cursor.fetchall()
            decoded: list[T] = _decoder(list[row]).decode(found)  # type: ignore[valid-type]
            return decoded

        return rows

    async def stream(
        self, row: type[T], sql: str, /, **parameters: object
    ) -> AsyncGenerator[list[T], None]:
        """Yield a large result in chunks, while the server goes on. Close it to leave early."""
        query = f"SELECT to_json(found) FROM ({sql}\n) found".encode()
        decode = _decoder(row).decode  # type: ignore[arg-type]
        rows = self.connection.cursor().stream(query, wire.adapted(parameters), size=_CHUNK_ROWS)
        chunk: list[T] = []
        async with aclosing(rows):  # type: ignore[type-var]
            async for (text,) in rows:
                chunk.append(decode(text))
                if len(chunk) == _CHUNK_ROWS:
                    yield chunk
                    chunk = []
        if chunk:
            yield chunk

    async def _first_column(self, sql: str, parameters: Mapping[str, object]) -> Any:
        cursor = await self.connection.execute(sql.encode(), parameters)
        found = await cursor.fetchone()
        return found and found[0]


class _Pool(Queries):
    """A query outlasts a restart of the server."""

    def __init__(self, url: str, max_idle_s: int, settings: str = "") -> None:
        self._pool = AsyncConnectionPool[Connection](
            url,
            kwargs={"autocommit": True, "prepare_threshold": 0 if settings else 1},
            configure=partial(_configure, settings=settings),
            min_size=0,
            max_size=8,
            max_idle=max_idle_s,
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


class Catalog(_Pool):
    """Connections for readers.

    Those of `lookups` plan a statement once, blind to its values. They are for statements that
    leave the planner no choice, and that take it as long to plan as to run.
    """

    def __init__(self, url: str, *, serves_people: bool = False) -> None:
        """A new connection plans each query anew, so one that people wait on is kept for longer."""
        super().__init__(url, _KEPT_S if serves_people else 8)
        self.lookups = _Pool(url, _KEPT_S, _PLANNED_ONCE)

    async def open(self) -> None:
        await super().open()
        await self.lookups.open()

    async def close(self) -> None:
        await self.lookups.close()
        await super().close()


async def _configure(connection: Connection, schema: str = LIVE_SCHEMA, settings: str = "") -> None:
    wire.register(connection.adapters)
    await connection.execute(
        f"SET search_path = {schema}, public; SET TIME ZONE 'UTC'; SET jit = off;"
        f" SET client_encoding = 'UTF8'; {settings}".encode(),
        prepare=False,
    )


def _gathered(sql: str) -> str:
    return f"WITH found AS ({sql}\n) SELECT coalesce(json_agg(found), '[]') FROM found"


@cache
def _decoder(kind: type[Any]) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)
