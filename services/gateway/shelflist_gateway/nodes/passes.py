"""Telling other nodes where this gateway is, with a pass that opens its routes for nodes."""

import ipaddress
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import NAMESPACE_OID, UUID, uuid5

import msgspec
from nats.aio.msg import Msg

from shelflist_bus.connection import BUS_FAULTS
from shelflist_catalog.nodes import read_parked_for
from shelflist_events.work import WorkRetried
from shelflist_gateway.address import Address
from shelflist_gateway.signing import Signer
from shelflist_runtime.context import Context
from shelflist_runtime.nodes import NameTakenError, claim_name
from shelflist_runtime.peers import PASS_LIFETIME_S, Contact, away, contact_subject

_PURPOSE = "node pass"


def is_pass_for(node: str, signer: Signer, text: str) -> bool:
    return signer.unseal(_PURPOSE, text) == _subject(node)


@asynccontextmanager
async def reachable(context: Context, signer: Signer, address: Address) -> AsyncIterator[None]:
    """Answer other nodes meanwhile, and release the work that was parked for want of this one."""

    async def answer(request: Msg) -> None:
        node_pass = signer.seal(_PURPOSE, _subject(context.node), PASS_LIFETIME_S)
        gateway = context.settings.node_url or f"http://{_seen_from_afar(context, address)}"
        with suppress(NameTakenError):  # The new holder of the name answers instead.
            await claim_name(context)
            await request.respond(msgspec.json.encode(Contact(gateway.rstrip("/"), node_pass)))

    asked = await context.bus.client.subscribe(contact_subject(context.node), cb=answer)
    try:
        for job, ids in (await read_parked_for(context.catalog, away(context.node))).items():
            await context.bus.append(WorkRetried(job=job, subject_ids=ids))
        yield
    finally:
        with suppress(*BUS_FAULTS):
            await asked.unsubscribe()


def _subject(node: str) -> UUID:
    return uuid5(NAMESPACE_OID, node)


def _seen_from_afar(context: Context, address: Address) -> Address:
    """For "every interface", name the one that leads to NATS, or else the host."""
    if address.local == address:
        return address
    server = context.bus.client.connected_url
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(((server and server.hostname) or "", 1))  # Picks a route; nothing is sent.
        if not ipaddress.ip_address(host := probe.getsockname()[0]).is_loopback:
            return Address(host, address.port)
    return Address(socket.gethostname(), address.port)
