"""The web application: every route, behind one guard."""

from typing import Any

import structlog
from litestar import Litestar, Request, Response
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.di import Provide
from litestar.exceptions import HTTPException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.status_codes import HTTP_400_BAD_REQUEST, HTTP_503_SERVICE_UNAVAILABLE
from litestar.types import Scope

from shelflist_gateway.access import Access, foreign_origins
from shelflist_gateway.api.routes import routes as api
from shelflist_gateway.files.routes import routes as files
from shelflist_gateway.nodes.routes import routes as nodes
from shelflist_gateway.operations.routes import routes as operations
from shelflist_gateway.operations.tracing import trace_posts
from shelflist_gateway.pages.routes import routes as pages
from shelflist_gateway.signing import Signer
from shelflist_gateway.webhooks.routes import routes as webhooks
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError, UsageError

MAX_BODY_BYTES = 1_000_000

log = structlog.get_logger()


def make_app(context: Context, signer: Signer) -> Litestar:
    access = Access(context.catalog, signer)
    parts = (api, files, nodes, operations, pages, webhooks)
    return Litestar(
        [route for part in parts for route in part(context)],
        guards=[access.guard],
        middleware=[trace_posts],
        dependencies={
            "access": Provide(lambda: access, sync_to_thread=False),
            "signer": Provide(lambda: signer, sync_to_thread=False),
        },
        state=State({"access": access, "signer": signer}),
        cors_config=_cors(foreign_origins(context.settings)),
        exception_handlers={ShelflistError: _explain, RequestEntityTooLarge: _name_limit},
        after_exception=[_log_surprise],
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )


def _cors(origins: list[str]) -> CORSConfig | None:
    """Other origins may send a token. They never get to use the cookie."""
    if not origins:
        return None
    return CORSConfig(
        allow_origins=origins,
        allow_methods=["GET", "HEAD", "POST"],
        allow_headers=["Authorization", "Content-Type", "Range"],
        expose_headers=["Accept-Ranges", "Content-Range", "ETag"],
    )


def _explain(_request: Request[Any, Any, Any], error: ShelflistError) -> Response[object]:
    status = HTTP_400_BAD_REQUEST if isinstance(error, UsageError) else HTTP_503_SERVICE_UNAVAILABLE
    return Response({"status_code": status, "detail": str(error)}, status_code=status)


def _name_limit(request: Request[Any, Any, Any], error: HTTPException) -> Response[object]:
    most, status = request.route_handler.resolve_request_max_body_size(), error.status_code
    detail = f"A request's body may have {most} bytes. Send less at a time."
    return Response({"status_code": status, "detail": detail}, status_code=status)


async def _log_surprise(error: Exception, scope: Scope) -> None:
    if not isinstance(error, HTTPException | ShelflistError):
        log.error("request failed", route=scope.get("path_template"), exc_info=error)
