"""A real gateway on a free port, and clients for it."""

from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx

from shelflist_actions.tokens import ADMIN_TOKEN_FILE, create_token
from shelflist_gateway.address import Address
from tests.support.instance import eventually


class Client(httpx.AsyncClient):
    async def answer(self, query, **variables):
        """Return the whole reply to a GraphQL request."""
        return (await self.post("/graphql", json={"query": query, "variables": variables})).json()

    async def query(self, query, **variables):
        """Return the data of a request that must succeed."""
        answer = await self.answer(query, **variables)
        assert "errors" not in answer, answer["errors"]
        return answer["data"]

    async def refusal(self, query, **variables):
        """Return the first error message of a request that must fail."""
        return (await self.answer(query, **variables))["errors"][0]["message"]


class Gateway:
    """`admin` and `anonymous` are clients, and `secret` is the admin token."""

    def __init__(self, shelflist, url, stack):
        self.shelflist = shelflist
        self.url = url
        self._stack = stack
        self._viewers = 0
        self.anonymous = self.client()

    def client(self, secret=None):
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        client = Client(
            base_url=self.url, headers=headers, timeout=60, trust_env=False, verify=False
        )
        self._stack.push_async_callback(client.aclose)
        return client

    async def viewer_secret(self, *library_names):
        self._viewers += 1
        name = f"viewer {self._viewers}"
        return await create_token(self.shelflist.context, name, "viewer", library_names)

    async def viewer(self, *library_names):
        """Return a client that sees these libraries, or all if none is named."""
        return self.client(await self.viewer_secret(*library_names))

    async def is_up(self):
        with suppress(httpx.TransportError):
            return await self.anonymous.get("/graphql")
        if (service := self.shelflist.services["gateway"]).done():
            service.result()
        return None


@asynccontextmanager
async def running_gateway(shelflist):
    """Start the gateway beside the projector and the scanner. Configure `shelflist` first."""
    with Address("127.0.0.1", 0).listen() as listener:
        address = Address(*listener.getsockname())
    shelflist.configure(listen=str(address))
    await shelflist.start("gateway")
    async with AsyncExitStack() as stack:
        gateway = Gateway(shelflist, f"http://{address}", stack)
        await eventually(gateway.is_up)
        gateway.secret = (shelflist.settings.data / ADMIN_TOKEN_FILE).read_text().strip()
        gateway.admin = gateway.client(gateway.secret)
        yield gateway
