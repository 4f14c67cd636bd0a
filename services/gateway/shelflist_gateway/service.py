"""The gateway as a service."""

import asyncio
import logging
from contextlib import AbstractContextManager, nullcontext

import structlog
import uvicorn

from shelflist_actions.tokens import ensure_admin_token
from shelflist_gateway.address import Address
from shelflist_gateway.app import MAX_BODY_BYTES, make_app
from shelflist_gateway.nodes.passes import reachable
from shelflist_gateway.signing import Signer
from shelflist_runtime.context import Context

log = structlog.get_logger()


async def run(context: Context) -> None:
    address = Address.parse(context.settings.listen)
    signer = await Signer.load(context)
    config = uvicorn.Config(
        make_app(context, signer),
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=MAX_BODY_BYTES,
        log_config=None,
        log_level=logging.CRITICAL,
        access_log=False,  # It would hold signed addresses.
        server_header=False,
        date_header=False,  # It would wake every second to renew it. The application adds one.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    config.load()
    await ensure_admin_token(context)
    with address.listen() as listener:
        log.debug("listening", address=str(address))
        async with reachable(context, signer, address._replace(port=listener.getsockname()[1])):
            await _GuestServer(config).serve([listener])


class _GuestServer(uvicorn.Server):
    """Leaves signals to the host, sleeps between requests, and stops when it is cancelled."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()

    async def main_loop(self) -> None:
        try:
            await asyncio.Event().wait()
        finally:
            await self.shutdown()
