"""The web application: every route, behind one guard."""

from email.utils import formatdate
from typing import Any

import structlog
from litestar import Litestar, Response
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.di import Provide
from litestar.exceptions import HTTPException, MethodNotAllowedException, NotFoundException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.status_codes import HTTP_400_BAD_REQUEST, HTTP_503_SERVICE_UNAVAILABLE
from litestar.types import Message, Scope

from shelflist_catalog.browsing import Browser
from shelflist_gateway.access import Access, AnyRequest, foreign_origins
from shelflist_gateway.api.routes import routes as api
from shelflist_gateway.files.routes import routes as files
from shelflist_gateway.nodes.routes import routes as nodes
from shelflist_gateway.operations.routes import routes as operations
from shelflist_gateway.operations.tracing import trace_posts
from shelflist_gateway.pages.rendering import error_page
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
        state=State({"access": access, "signer": signer, "browser": Browser(context.catalog)}),
        cors_config=_cors(foreign_origins(context.settings)),
        exception_handlers={
            ShelflistError: _explain,
            RequestEntityTooLarge: _name_limit,
            NotFoundException: _explain_address,
            MethodNotAllowedException: _explain_address,
        },
        before_send=[_add_date],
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


def _explain(_request: AnyRequest, error: ShelflistError) -> Response[Any]:
    status = HTTP_400_BAD_REQUEST if isinstance(error, UsageError) else HTTP_503_SERVICE_UNAVAILABLE
    return _refusal(status, str(error))


def _name_limit(request: AnyRequest, error: HTTPException) -> Response[Any]:
    most = request.route_handler.resolve_request_max_body_size()
    reason = f"A request's body may have {most} bytes. Send less at a time."
    return _refusal(error.status_code, reason)


def _explain_address(request: AnyRequest, error: HTTPException) -> Response[Any]:
    """No route has claimed the request, so only its headers tell a browser from a program."""
    reason = (
        "There is nothing at this address. Check its spelling."
        if isinstance(error, NotFoundException)
        else f"This address does not take {request.method} requests."
    )
    is_browser = "text/html" in request.headers.get("accept", "")
    response = (error_page if is_browser else _refusal)(error.status_code, reason)
    response.headers.update(error.headers or {})
    return response


def _refusal(status: int, reason: str) -> Response[Any]:
    return Response({"status_code": status, "detail": reason}, status_code=status)


async def _add_date(message: Message, _scope: Scope) -> None:
    if message["type"] == "http.response.start":
        date = (b"date", formatdate(usegmt=True).encode())
        message["headers"] = [*message.get("headers", ()), date]


async def _log_surprise(error: Exception, scope: Scope) -> None:
    if not isinstance(error, HTTPException | ShelflistError):
        log.error("request failed", route=scope.get("path_template"), exc_info=error)
