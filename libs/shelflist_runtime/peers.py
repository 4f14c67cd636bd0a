"""Calling another node's gateway.

A gateway tells its address and a pass to whoever asks over NATS. So no list of addresses is kept,
and the right to use the cluster's NATS is what makes a node.
"""

from __future__ import annotations

import ssl
import time
from typing import TYPE_CHECKING

import msgspec
from nats.errors import NoRespondersError

from shelflist_bus.connection import BUS_FAULTS, Bus
from shelflist_bus.faults import PassingFaultError
from shelflist_events.base import Record

if TYPE_CHECKING:
    import httpx

PREFIX = "/nodes"
PASS_LIFETIME_S = 24 * 3600

_ASK_AGAIN_AFTER_S = 3600
_ANSWER_WITHIN_S = 5
_SILENCE_LIMIT_S = 60  # Longer than a gateway waits for its volume, so that its reason arrives.


def contact_subject(node: str) -> str:
    return f"request.contact.{node}"


def away(node: str) -> str:
    """How the reason starts for any work that was parked for want of a node."""
    return f"node {node} is away"


class NodeAwayError(PassingFaultError):
    def __init__(self, node: str, cause: str) -> None:
        super().__init__(f"{away(node)}: {cause}")


class Contact(Record, frozen=True):
    gateway: str
    node_pass: str

    def url(self, path: str) -> str:
        return f"{self.gateway}{PREFIX}/{self.node_pass}/{path}"


class Peers:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._known: dict[str, tuple[Contact, float]] = {}
        self._client: httpx.AsyncClient | None = None

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def reach(self, node: str) -> Contact:
        """Return a contact that has just been seen to work."""
        contact, asked_at = self._known.get(node, (None, 0.0))
        if contact and time.time() - asked_at < _ASK_AGAIN_AFTER_S and await self._works(contact):
            return contact
        contact = await self._ask(node)
        if not await self._works(contact):
            raise NodeAwayError(
                node, f"its gateway is not at {contact.gateway}. Set `listen` or `node_url` there"
            )
        self._known[node] = contact, time.time()
        return contact

    async def send(self, node: str, request: httpx.Request) -> httpx.Response:
        """Return the answer as soon as its headers are in. The caller closes it."""
        import httpx

        request.extensions["timeout"] = httpx.Timeout(_SILENCE_LIMIT_S).as_dict()
        try:
            return await self._http().send(request, stream=True)
        except httpx.TransportError as error:
            raise NodeAwayError(node, "its gateway stopped answering") from error

    async def _ask(self, node: str) -> Contact:
        try:
            reply = await self._bus.client.request(contact_subject(node), b"", _ANSWER_WITHIN_S)
        except NoRespondersError:
            raise NodeAwayError(node, "its gateway is not running") from None
        except BUS_FAULTS:
            raise NodeAwayError(node, "its gateway does not answer") from None
        return msgspec.json.decode(reply.data, type=Contact)

    async def _works(self, contact: Contact) -> bool:
        """Only that node's gateway accepts its pass, so another at the same address is no match."""
        import httpx

        try:
            return (await self._http().get(contact.url("hello"))).is_success
        except (httpx.HTTPError, httpx.InvalidURL):
            return False

    def _http(self) -> httpx.AsyncClient:
        import httpx  # A node that is alone never needs it.

        self._client = self._client or httpx.AsyncClient(
            verify=ssl.create_default_context(),
            trust_env=False,  # A proxy for the internet must not see passes or media.
            timeout=_ANSWER_WITHIN_S,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=16),
        )
        return self._client
