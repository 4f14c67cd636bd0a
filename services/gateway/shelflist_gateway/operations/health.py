"""/healthz and /readyz. Anyone gets the verdict, and only an admin the reasons."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus

import psycopg
from litestar import Response, route
from litestar.types import ControllerRouterHandler

from shelflist_gateway.access import PUBLIC, AnyRequest
from shelflist_gateway.operations.checkups import Doctor, outages
from shelflist_gateway.operations.recent import Recent
from shelflist_runtime.context import Context

FRESH_S = 1.0


def health_routes(context: Context) -> list[ControllerRouterHandler]:
    serving = Recent(partial(outages, context), FRESH_S)
    working = Recent(Doctor(context).examine, FRESH_S)

    @route("/healthz", http_method=["GET", "HEAD"], opt=PUBLIC)
    async def healthz(request: AnyRequest) -> Response[object]:
        return await _verdict(request, await serving.get())

    @route("/readyz", http_method=["GET", "HEAD"], opt=PUBLIC)
    async def readyz(request: AnyRequest) -> Response[object]:
        return await _verdict(request, (await working.get()).problems)

    return [healthz, readyz]


async def _verdict(request: AnyRequest, problems: Sequence[str]) -> Response[object]:
    told = {"problems": problems} if problems and await _is_admin(request) else {}
    return Response(
        {"ok": not problems, **told},
        status_code=HTTPStatus.SERVICE_UNAVAILABLE if problems else HTTPStatus.OK,
        headers={"cache-control": "no-store"},
    )


async def _is_admin(request: AnyRequest) -> bool:
    with suppress(TimeoutError, psycopg.Error):  # Without the catalog, everyone is a stranger.
        async with asyncio.timeout(1):
            token = await request.app.state.access.identify(request)
            return bool(token and token.is_admin)
    return False
