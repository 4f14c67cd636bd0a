"""Asking one provider: its pace, redirects, retries, and what each status means."""

import asyncio
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx
import msgspec

from shelflist_enricher.web.errors import AwayError, KeyRefusedError, UnusableError
from shelflist_enricher.web.pacing import Pace
from shelflist_enricher.web.wire import Reply, Wire
from shelflist_runtime.provider_calls import provider_call

T = TypeVar("T")

BACKOFF_S = (0.25, 1.0)
MAX_REDIRECTS = 8
MAX_HOLD_S = 6 * 3600

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_MISSING = frozenset({404, 410})
_REJECTED = frozenset({400, 414, 422})


@dataclass(frozen=True, kw_only=True)
class Site:
    """A provider at one base URL. That origin alone may be private, and alone is sent the key."""

    wire: Wire
    pace: Pace
    base_url: str
    key_params: Mapping[str, str] = field(default_factory=dict, repr=False)
    key_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    missing_is_json: bool = False  # Then a 404 page comes from something in between.
    backoff_s: Sequence[float] = field(default_factory=lambda: BACKOFF_S)

    async def look_up(self, path: str, shape: type[T], **params: str | int) -> T | None:
        """Return a record, or None if the provider has none of that name."""
        url = httpx.URL(self.base_url + path, params=params or None)
        reply = await self._follow(url, {"Accept": "application/json"})
        is_page = reply.body.lstrip().startswith(b"<")
        if reply.status in _MISSING and not (self.missing_is_json and is_page):
            return None
        if reply.status == 401 and (self.key_params or self.key_headers):
            raise KeyRefusedError
        _require_success(reply)
        try:
            return msgspec.json.decode(reply.body, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise AwayError("sent something other than the JSON it should") from None

    async def ask(self, path: str, shape: type[T], **params: str | int) -> T:
        """Return the reply of an endpoint that always has one, such as a search."""
        found = await self.look_up(path, shape, **params)
        if found is None:
            raise AwayError(f"has no {path}, so its URL setting may be wrong")
        return found

    async def download(self, address: str) -> bytes | None:
        """Return the bytes at an address that a reply gave, or None if nothing is there."""
        reply = await self._follow(_parse(address), {})
        if reply.status in _MISSING:
            return None
        _require_success(reply)
        return reply.body

    async def _follow(self, url: httpx.URL, headers: Mapping[str, str]) -> Reply:
        for _hop in range(MAX_REDIRECTS + 1):
            reply = await self._insist(url, headers)
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            url = _parse(reply.headers["location"], relative_to=url)
        raise AwayError("redirects in a circle")

    async def _insist(self, url: httpx.URL, headers: Mapping[str, str]) -> Reply:
        for pause in self.backoff_s:
            with suppress(_BusyError):
                return await self._try(url, headers, pause)
            await asyncio.sleep(pause * random.uniform(1, 1.5))
        return await self._try(url, headers, max(self.backoff_s, default=0))

    async def _try(self, url: httpx.URL, headers: Mapping[str, str], pause: float) -> Reply:
        is_home = _origin(url) == _origin(httpx.URL(self.base_url))
        for name, key in self.key_params.items():
            url = url.copy_set_param(name, key) if is_home else url.copy_remove_param(name)
        is_current = await self.pace.turn()

        async def keep_pace() -> None:
            """After a slow connection or a busy spell, it would crowd the requests behind it."""
            if not is_current():
                await self.pace.turn()

        sent = {**headers, **self.key_headers} if is_home else headers
        with provider_call(httpx.URL(self.base_url).host) as call:
            reply = await self.wire.get(url, sent, trusted=is_home, before_sending=keep_pace)
            call.status = reply.status
        if reply.status not in (408, 429) and reply.status < 500:
            return reply
        wait = retry_after(reply.headers, datetime.now(UTC))
        if wait is not None or reply.status == 429:
            await self.pace.hold(pause if wait is None else wait)
        raise _BusyError(f"is busy or down (HTTP {reply.status})")


class _BusyError(AwayError):
    pass


def retry_after(headers: Mapping[str, str], now: datetime) -> float | None:
    """Return the seconds that a reply asks us to wait. A date is read by the sender's clock."""
    text = headers.get("retry-after", "")
    try:
        seconds = float(text)
    except ValueError:
        if not (until := _http_date(text)):
            return None
        seconds = (until - (_http_date(headers.get("date", "")) or now)).total_seconds()
    return min(seconds, MAX_HOLD_S) if seconds >= 0 else None


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _require_success(reply: Reply) -> None:
    if reply.status in _REJECTED:
        raise UnusableError(f"the request was rejected (HTTP {reply.status})")
    if reply.status != 200:
        raise AwayError(f"did not serve the request (HTTP {reply.status})")


def _parse(address: str, relative_to: httpx.URL | None = None) -> httpx.URL:
    try:
        return relative_to.join(address) if relative_to else httpx.URL(address)
    except (httpx.InvalidURL, ValueError):
        raise UnusableError("a reply led to a malformed address") from None


def _origin(url: httpx.URL) -> tuple[str, bytes]:
    return url.scheme, url.netloc
