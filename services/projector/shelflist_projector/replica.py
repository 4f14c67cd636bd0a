"""One schema that follows the log from its checkpoint."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import NamedTuple, Self

from msgspec.structs import replace

from shelflist_bus.connection import Bus
from shelflist_bus.reader import StreamReader
from shelflist_catalog.database import Database
from shelflist_catalog.progress import Progress, read_progress
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Fact
from shelflist_events.subjects import ANSWERS, FACTS
from shelflist_projector.applying import apply, apply_trusting, finish_replay
from shelflist_projector.batch import Batch
from shelflist_projector.decoding import Entry, decode, heading_of
from shelflist_runtime.errors import HaltError
from shelflist_runtime.tasks import stop_tasks

SQL = load_sql(__file__)

BATCH_BYTES = 2_000_000
_FIRST_STATISTICS_BYTES = 500_000


class OvertakenError(Exception):
    """Another projector committed first, or the catalog was swapped or dropped."""


class Stretch(NamedTuple):
    """The next part of the two streams, and the positions that it reaches."""

    entries: Sequence[Entry]
    position: int
    answer_position: int


class Replica:
    def __init__(self, db: Database, bus: Bus, progress: Progress) -> None:
        self.db = db
        self.progress = progress
        self._facts = StreamReader(bus.js, FACTS)
        self._answers = StreamReader(bus.js, ANSWERS)
        self._statistics_at = max(progress.log_bytes * 2, _FIRST_STATISTICS_BYTES)

    @classmethod
    async def load(cls, db: Database, bus: Bus) -> Self:
        await db.execute(SQL["tune"])
        if not (progress := await read_progress(db)):
            raise OvertakenError
        return cls(db, bus, progress)

    @property
    def standstill(self) -> Stretch:
        return Stretch((), self.progress.position, self.progress.answer_position)

    async def read(self, after: Stretch | None = None) -> Stretch | None:
        """Return what is new. Answers come first, as a fact may rest on an earlier answer."""
        _entries, start, answered = after or self.standstill
        position = start
        facts, answers = await self._facts.extent(), await self._answers.extent()
        if facts.last < position or answers.last < answered:
            raise OvertakenError
        if (facts.last, answers.last) == (position, answered):
            return None
        stored, answered = await self._answers.read(answered, answers.last, BATCH_BYTES)
        if answered == answers.last:
            more, position = await self._facts.read(position, facts.last, BATCH_BYTES)
            stored += more
        entries: list[Entry] = []
        for message in stored:
            try:
                entries.append(decode(message))
            except HaltError:
                if message.position == start + 1 and not entries:
                    raise
                position = message.position - 1  # All that comes before it still counts.
                break
        return Stretch(entries, position, answered)

    @asynccontextmanager
    async def advance(self, stretch: Stretch) -> AsyncIterator[Batch]:
        """Apply a stretch. What the block writes commits with its rows and the checkpoint."""
        async with self._transaction():
            self.progress = _after(self.progress, stretch)
            yield await apply(self.db, stretch.entries, self._change_mark)

    async def catch_up(self) -> None:
        """Follow the log to its end, with planning off."""
        while stretch := await self.read():
            async with self.advance(stretch):
                pass
            await self.keep_statistics_fresh()

    async def replay(self) -> None:
        """Fill an empty catalog, settling each item once. Any invalid record undoes it all."""
        batch, last = Batch(self.db, is_replay=True), (await self._facts.extent()).last
        stretch = await self.read()
        async with self._transaction():
            while stretch and self.progress.position < last:
                self.progress = _after(self.progress, stretch)
                following = asyncio.create_task(self.read(stretch))  # While the server is awaited.
                try:
                    await apply_trusting(batch, stretch.entries)
                    await self.keep_statistics_fresh()
                    stretch = await following
                finally:
                    await stop_tasks(following)
            await finish_replay(batch, self._change_mark)

    @property
    def _change_mark(self) -> int:
        # Not the count of commits, which a power cut can set back under a player's cursor.
        return self.progress.position + self.progress.answer_position

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[None]:
        before = self.progress
        try:
            async with self.db.pipeline():
                yield
                if not await self.db.value(
                    bool, SQL["advance"], before=before, after=self.progress
                ):
                    raise OvertakenError
        except BaseException:
            self.progress = before
            raise

    async def keep_statistics_fresh(self) -> None:
        """Plans made for a small table turn quadratic on a large one; autovacuum is too late."""
        if self.progress.log_bytes >= self._statistics_at:
            self._statistics_at = self.progress.log_bytes * 3
            await self.db.execute(SQL["analyze"])


def _after(progress: Progress, stretch: Stretch) -> Progress:
    logged = [entry for entry in stretch.entries if entry.stored.subject.startswith("fact.")]
    times: list[datetime] = [it.message.at for it in logged if isinstance(it.message, Fact)]
    return replace(
        progress,
        position=stretch.position,
        fact_id=heading_of(logged[-1].stored).id if logged else progress.fact_id,
        answer_position=stretch.answer_position,
        revision=progress.revision + 1,
        log_bytes=progress.log_bytes + sum(len(entry.stored.body) for entry in logged),
        log_time=max([progress.log_time, *(time for time in times if time.tzinfo)]),
    )
