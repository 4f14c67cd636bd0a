"""One GET, bounded in size and time.

This uses httpcore, not an httpx client: that logs each address with its key, inflates without
limit, and cannot be told which addresses to refuse.
"""

import asyncio
import zlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from urllib.parse import quote

import httpcore
import httpx

from shelflist_enricher.web.addresses import PublicOnlyBackend
from shelflist_enricher.web.errors import AwayError, UnusableError

Step = Callable[[], Awaitable[None]]

MAX_REPLY_BYTES = 32_000_000
MAX_REPLY_SECONDS = 60.0
MAX_SILENCE_SECONDS = 15.0

_MAX_CONNECT_SECONDS = 5.0
_NETWORK_FAULTS = (httpcore.NetworkError, httpcore.ProtocolError, OSError, zlib.error)


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes


def user_agent(contact: str) -> str:
    spelled = quote(contact.strip(), safe=" !#$%&'*+,/:;<=>?@[]")
    return f"Shelflist/{version('shelflist')}" + (f" ({spelled})" if spelled else "")


class Wire:
    def __init__(
        self, contact: str, max_bytes: int = MAX_REPLY_BYTES, max_seconds: float = MAX_REPLY_SECONDS
    ) -> None:
        self._headers = {"User-Agent": user_agent(contact), "Accept-Encoding": "gzip"}
        self._max_bytes = max_bytes
        self._max_seconds = max_seconds
        tls = httpx.create_ssl_context()
        # Callers bound their own requests. A limit here would let one outage hold up the rest.
        self._trusted, self._guarded = (
            httpcore.AsyncConnectionPool(
                tls, max_connections=None, keepalive_expiry=4, network_backend=backend
            )
            for backend in (None, PublicOnlyBackend())
        )

    async def aclose(self) -> None:
        await self._trusted.aclose()
        await self._guarded.aclose()

    async def get(
        self, url: httpx.URL, headers: Mapping[str, str], *, trusted: bool, before_sending: Step
    ) -> Reply:
        """Fetch without following redirects. Only a trusted address may be a private one."""
        if url.scheme not in ("http", "https") or not url.raw_host or (url.port or 0) > 0xFFFF:
            raise UnusableError("a reply led to something that is not a web address")
        try:
            async with asyncio.timeout(self._max_seconds):
                return await self._exchange(url, headers, trusted, before_sending)
        except (TimeoutError, httpcore.TimeoutException):
            raise AwayError("took too long to answer") from None
        except _NETWORK_FAULTS as fault:
            # A protocol error's own text can quote the request.
            cause = "a broken reply" if isinstance(fault, httpcore.ProtocolError) else str(fault)
            raise AwayError(f"cannot be reached ({cause or 'the connection broke'})") from None
        except UnicodeError:
            raise UnusableError("a reply led to a malformed host name") from None

    async def _exchange(
        self, url: httpx.URL, headers: Mapping[str, str], trusted: bool, before_sending: Step
    ) -> Reply:
        async def on_progress(event: str, _details: object) -> None:
            if event == "http11.send_request_headers.started":
                await before_sending()

        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        async with (self._trusted if trusted else self._guarded).stream(
            "GET",
            target,
            headers=list({"Host": url.netloc.decode(), **self._headers, **headers}.items()),
            extensions={
                "timeout": {"connect": _MAX_CONNECT_SECONDS, "read": MAX_SILENCE_SECONDS},
                "trace": on_progress,
            },
        ) as response:
            body = bytearray()
            async for chunk in response.aiter_stream():
                body += chunk
                self._check_size(body)
        received = httpx.Headers(response.headers)
        if response.status == HTTPStatus.OK and received.get("content-encoding") == "gzip":
            inflated = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, self._max_bytes + 1)
            self._check_size(inflated)
            return Reply(response.status, received, inflated)
        return Reply(response.status, received, bytes(body))

    def _check_size(self, body: bytes | bytearray) -> None:
        if len(body) > self._max_bytes:
            raise UnusableError(f"a reply is larger than {self._max_bytes:,} bytes")
