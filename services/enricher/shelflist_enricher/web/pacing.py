"""A rate limit that holds across every worker and node.

Workers book evenly spaced turns by compare-and-set on one key-value entry. Its times are the NATS
server's, so the nodes' own clocks may be wrong by any amount.
"""

import asyncio
import math
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

import msgspec
from msgspec.structs import replace
from nats.js import JetStreamContext
from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError
from nats.js.kv import KeyValue

from shelflist_enricher.web.errors import AwayError

MAX_HOLD_WAIT_S = 60.0

_BUCKET = "PACING"
# A second's worth of turns is spread over 1.1 s. Of that margin, this much is for a request that
# leaves late, and the rest for the network.
_STRETCH = 1.1
_MAX_LATENESS_S = 0.06
_CLOCK_TRUSTED_S = 60.0


class Pace(Protocol):
    async def turn(self) -> Callable[[], bool]:
        """Wait until one request may be sent. Return a test of whether it still may."""

    async def hold(self, seconds: float) -> None:
        """Start no request for a while, as the provider asked."""


class Schedule(msgspec.Struct, frozen=True):
    written_at: float = 0
    free_at: float = 0
    held_until: float = 0

    def seen_at(self, now: float) -> "Schedule":
        """Return it as of now. If the server's clock was set back, the waits do not grow."""
        setback = self.written_at - now if self.written_at > now + 1 else 0
        return Schedule(now, max(now, self.free_at - setback), self.held_until - setback)


class SharedPace:
    def __init__(self, js: JetStreamContext, key: str, per_second: float, replicas: int) -> None:
        self._js = js
        self._key = key
        self._replicas = replicas
        # Of 2.5 requests a second, no second may hold three.
        self._interval = _STRETCH / (math.floor(per_second) or per_second)
        self._booking = asyncio.Lock()
        self._schedule = Schedule()
        self._revision = 0
        self._bucket: KeyValue | None = None
        self._offset = 0.0
        self._clock_read_at = 0.0
        self._round_trip = 0.0

    async def turn(self) -> Callable[[], bool]:
        while True:
            start = await self._book(hold_s=None)
            await asyncio.sleep(start - self._now())
            if self._is_current(start):
                return partial(self._is_current, start)

    def _is_current(self, start: float) -> bool:
        return self._schedule.held_until <= start and self._now() - start <= _MAX_LATENESS_S

    async def hold(self, seconds: float) -> None:
        await self._book(hold_s=seconds)

    def _now(self) -> float:
        return time.monotonic() + self._offset

    async def _book(self, hold_s: float | None) -> float:
        """Write the next turn, or a hold, into the schedule. Return when the turn starts."""
        async with self._booking:
            bucket = await self._synchronised()
            while True:
                seen = self._schedule.seen_at(self._now())
                booked = self._with_turn(seen) if hold_s is None else _with_hold(seen, hold_s)
                try:
                    body = msgspec.json.encode(booked)
                    self._revision = await bucket.update(self._key, body, self._revision)
                except KeyWrongLastSequenceError:
                    await self._reread(bucket)
                else:
                    self._schedule, self._round_trip = booked, min(self._now() - seen.written_at, 1)
                    return booked.free_at - self._interval

    def _with_turn(self, seen: Schedule) -> Schedule:
        if (wait := seen.held_until - seen.written_at) > MAX_HOLD_WAIT_S:
            raise AwayError(f"asked to be left alone for {math.ceil(wait / 60)} minutes")
        # A turn that has passed by the time it is booked would be given up, again and again.
        start = max(seen.free_at, seen.written_at + self._round_trip)
        return replace(seen, free_at=start + self._interval)

    async def _reread(self, bucket: KeyValue) -> None:
        try:
            entry = await bucket.get(self._key)
        except KeyNotFoundError:
            self._revision = 0
        else:
            self._schedule = msgspec.json.decode(entry.value or b"{}", type=Schedule)
            self._revision = entry.revision or 0

    async def _synchronised(self) -> KeyValue:
        """Return the bucket, having lately read the server's clock from a message's stamp."""
        if self._bucket and time.monotonic() - self._clock_read_at < _CLOCK_TRUSTED_S:
            return self._bucket
        bucket = await self._js.create_key_value(bucket=_BUCKET, replicas=self._replicas)
        _round_trip, self._offset = min([await self._read_clock(bucket) for _ in range(5)])
        self._bucket, self._clock_read_at = bucket, time.monotonic()
        return bucket

    async def _read_clock(self, bucket: KeyValue) -> tuple[float, float]:
        """Return how long a write took, and how far the server's clock is ahead of ours."""
        before = time.monotonic()
        await bucket.put(f"{self._key}.clock", b"now")
        stamped = await self._js.get_last_msg(f"KV_{_BUCKET}", f"$KV.{_BUCKET}.{self._key}.clock")
        after = time.monotonic()
        assert stamped.time is not None
        return after - before, stamped.time.timestamp() - (before + after) / 2


def _with_hold(seen: Schedule, seconds: float) -> Schedule:
    until = max(seen.held_until, seen.written_at + seconds)
    return replace(seen, free_at=max(seen.free_at, until), held_until=until)
