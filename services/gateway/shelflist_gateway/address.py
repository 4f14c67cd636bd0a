"""Where the gateway listens."""

import os
import socket
from typing import NamedTuple, Self

from shelflist_runtime.errors import UsageError

_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        host, _, port = text.strip().rpartition(":")
        if not (host and port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 65536):
            raise UsageError(f"Cannot listen on {text!r}. Write HOST:PORT, as in 127.0.0.1:8484.")
        return cls(host.strip("[]"), int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def local(self) -> "Address":
        """How this machine reaches it."""
        return Address(_LOOPBACK_OF.get(self.host, self.host), self.port)

    def listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server(self, family=family, dualstack_ipv6=self.host == "::")
        except (OSError, TypeError, ValueError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else "no such host"
            raise UsageError(
                f"Cannot listen on {self}: {cause}. "
                "Free that port, or choose another address with --listen or SHELFLIST_LISTEN."
            ) from error
