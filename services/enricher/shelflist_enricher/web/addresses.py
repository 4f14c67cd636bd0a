"""Which addresses a reply may send us to."""

import asyncio
import socket
from collections.abc import Iterable
from ipaddress import IPv6Address, ip_address, ip_network

import httpcore

from shelflist_enricher.web.errors import UnusableError

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Special-purpose ranges that `is_global` lets through in some releases of Python.
_NEVER_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16")))


def is_public(text: str) -> bool:
    """Tell whether an IP address, and any IPv4 address inside it, is on the open internet."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(str(ip_address(int(address) & 0xFFFFFFFF)))
        if address not in _GLOBAL_UNICAST:
            return False
    is_special = address.is_multicast or any(address in network for network in _NEVER_PUBLIC)
    return address.is_global and not is_special


class PublicOnlyBackend(httpcore.AsyncNetworkBackend):
    """Connects to the very address that it checked, so a second DNS answer changes nothing."""

    def __init__(self) -> None:
        self._network: httpcore.AsyncNetworkBackend = httpcore.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        *first, last = addresses = [str(entry[4][0]) for entry in found]
        if not all(map(is_public, addresses)):
            raise UnusableError(f"{host} is a private host, which a reply may not lead to")
        for address in first:
            try:
                return await self._network.connect_tcp(address, port, timeout)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return await self._network.connect_tcp(last, port, timeout)
